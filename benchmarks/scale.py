"""Time and memory on large inputs. Run it on two cores, on Linux."""

import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np
import spacy
from common import COMMAND, DATA, HAS_DATA, post_texts, run_parts

from corpus_tools import write_corpus

MILLION = 1_000_000
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def measured(*arguments: object) -> Cost:
    """The memory is the peak of the command's own process."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *(int(line.split()[1]) for line in status.split("\n") if "VmHWM" in line)])
            time.sleep(0.05)
    assert process.returncode == 0
    return Cost(time.perf_counter() - start, peak * 1024 / 1e6)


@cache
def words_by_sentence() -> list[list[list[str]]]:
    nlp = spacy.blank("en")
    nlp.add_pipe("suicide_sent_sentences")
    return [
        [span.text.split() for span in doc.spans["sentences"]] for doc in nlp.pipe(post_texts()) if doc.text.strip()
    ]


def posts(sentences: int) -> Iterator[dict]:
    """Real text keeps bringing new sentences and words. So each sentence gains a word, and each post a new one."""
    originals, choose = words_by_sentence(), random.Random(0).choice
    words = [word for post in originals for sentence in post for word in sentence if word.isalpha() and word.islower()]
    for number in count():
        if sentences <= 0:
            return
        post = originals[number % len(originals)]
        sentences -= len(post)
        text = " ".join(" ".join([*own[:1], choose(words), *own[1:]] if len(own) > 1 else own) for own in post)
        yield {"id": number, "text": f"x{np.base_repr(number, 36).lower()} {text}"}


@cache
def corpus(sentences: int, kind: str) -> Path:
    write_corpus(posts(sentences), path := FOLDER / f"{sentences}.{kind}")
    return path


@cache
def annotating(sentences: int, kind: str, *options: object, model: str = "fast") -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return measured("annotate", corpus(sentences, kind), "-o", f"{folder}/out.{kind}", "--model", model, *options)


def streaming() -> None:
    for sentences in (MILLION // 10, MILLION):
        print(f"{sentences:,} sentences: {annotating(sentences, 'jsonl')}")


def jobs() -> None:
    one, two = annotating(MILLION, "jsonl"), annotating(MILLION, "jsonl", "--jobs", 2)
    print(f"--jobs 2: {two.seconds:.1f} s, {one.seconds / two.seconds:.2f} times as fast as one process")


def dask() -> None:
    """Both go from Parquet to Parquet, and the cluster's start is included."""
    one, cluster = annotating(MILLION, "parquet"), annotating(MILLION, "parquet", "--scheduler", "local")
    print(f"a local cluster: {cluster.seconds:.1f} s, {one.seconds / cluster.seconds:.2f} times as fast as one process")


def default() -> None:
    """This takes most of an hour."""
    for sentences in (MILLION // 10, MILLION):
        print(f"{sentences:,} sentences: {annotating(sentences, 'jsonl', model='default')}", flush=True)


def replay() -> None:
    if not HAS_DATA:
        return print("This needs the data folder.")
    short = [" ".join(post.split()[:20]) for post in post_texts()]  # eRisk's writings average about 20 words.
    measured("screen", "train", DATA / "cssrs" / "posts.csv", "-o", FOLDER / "model")
    for writings in (200, 2000):
        rows = ({"author": i % 400, "text": short[i % len(short)]} for i in range(400 * writings))
        write_corpus(rows, FOLDER / "posts.jsonl")
        cost = measured("screen", "replay", FOLDER / "model", FOLDER / "posts.jsonl", "-o", FOLDER / "decisions.txt")
        print(f"400 authors with {writings:,} writings each: {cost}")


if __name__ == "__main__":
    with SCRATCH:
        run_parts(streaming, jobs, dask, replay, on_request=(default,))
