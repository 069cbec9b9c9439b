"""Time and memory on large inputs. Run it on two cores, on Linux."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import spacy
from common import COMMAND, DATA, run_parts, table

from corpus_tools import write_corpus

POSTS = table("cssrs/posts.csv")["text"].tolist()


def measured(*arguments: object) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *(int(line.split()[1]) for line in status.split("\n") if "VmHWM" in line)])
            time.sleep(0.05)
    assert process.returncode == 0
    return time.perf_counter() - start, peak / 1000


def posts(sentences: int) -> Iterator[dict]:
    """Each has a word of its own, as real text keeps bringing new ones."""
    nlp = spacy.blank("en")
    nlp.add_pipe("suicide_sent_sentences")
    sizes = [len(doc.spans["sentences"]) for doc in nlp.pipe(POSTS)]
    for number in count():
        if sentences <= 0:
            return
        sentences -= sizes[number % len(POSTS)]
        yield {"id": number, "text": f"x{np.base_repr(number, 36).lower()} {POSTS[number % len(POSTS)]}"}


def streaming() -> None:
    annotate = "annotate", "--model", "fast"
    with tempfile.TemporaryDirectory() as folder:
        source, output = f"{folder}/in.jsonl", f"{folder}/out.jsonl"
        for sentences in (100_000, 1_000_000):
            write_corpus(posts(sentences), source)
            took, peak = measured(*annotate, source, "-o", output)
            print(f"{sentences:,} sentences: {took:.1f} s, {peak:.0f} MB")
        print(f"--jobs 2: {took / measured(*annotate, source, '-o', output, '--jobs', 2)[0]:.2f} times as fast")
        write_corpus(posts(1_000_000), f"{folder}/in.parquet")
        on_dask, _ = measured(*annotate, f"{folder}/in.parquet", "-o", f"{folder}/parts", "--scheduler", "local")
        print(f"a local Dask cluster: {took / on_dask:.2f} times as fast")


def replay() -> None:
    short = [" ".join(post.split()[:20]) for post in POSTS]  # eRisk's writings average about 20 words.
    with tempfile.TemporaryDirectory() as folder:
        measured("screen", "train", DATA / "cssrs" / "posts.csv", "-o", f"{folder}/model")
        for writings in (200, 2000):
            rows = ({"author": i % 400, "text": short[i % len(short)]} for i in range(400 * writings))
            write_corpus(rows, f"{folder}/posts.jsonl")
            took, peak = measured(
                "screen", "replay", f"{folder}/model", f"{folder}/posts.jsonl", "-o", f"{folder}/d.txt"
            )
            print(f"400 authors with {writings:,} writings each: {took:.0f} s, {peak:.0f} MB")


if __name__ == "__main__":
    run_parts(streaming, replay)
