"""How the time of the commands that read a whole corpus grows with it. Start-up is left out, as it would flatter."""

import contextlib
import io
import random
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from common import post_texts, run_parts, seconds

from corpus_tools import read_corpus, write_corpus
from corpus_tools.commands.main import main

SMALL, LARGE = 700, 7000
SAMPLE = 60
COMMANDS = {
    "shares": "shares predicted.jsonl --by forum -o out.csv",
    "shares --validation": "shares predicted.jsonl --by forum --validation labelled.jsonl -o out.csv",
    "compare": "compare predicted.jsonl --by forum --adjust age -o out.csv",
    "compare --markers": "compare predicted.jsonl --by age --markers -o out.csv",
    "review": "review posts.jsonl --model fast -o out.csv",
    "report": "report predicted.jsonl -o out.html",
}


def run(command: str, folder: Path) -> None:
    for earlier in folder.glob("out.*"):
        earlier.unlink()
    with contextlib.redirect_stderr(io.StringIO()):
        main([str(folder / word) if "." in word else word for word in command.split()], standalone_mode=False)


def write_inputs(posts: int, folder: Path) -> None:
    """Every tenth post of the large corpus is in the small one, so that their posts are equally long."""
    texts = list(islice(cycle(post_texts()), LARGE))[:: LARGE // posts]
    chance = random.Random(0)
    corpus = [
        {"id": number, "author": number // 5, "forum": f"forum {number // 5 % 4}", "age": chance.randint(18, 70)}
        | {"text": text}
        for number, text in enumerate(texts)
    ]
    write_corpus(corpus, folder / "posts.jsonl")
    run("annotate posts.jsonl --model fast -o predicted.jsonl", folder)
    labelled = [
        {"text": record.text, "sentences": [{key: one[key] for key in ("start", "end", "labels")} for one in sentences]}
        for record in chance.sample(read_corpus(folder / "predicted.jsonl"), SAMPLE)
        if (sentences := record.sentences)
    ]
    write_corpus(labelled, folder / "labelled.jsonl")


def growth() -> None:
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        write_inputs(SMALL, Path(small))
        write_inputs(LARGE, Path(large))
        for name, command in COMMANDS.items():
            run(command, Path(small))  # For its imports.
            few, many = (seconds(partial(run, command, Path(folder))) for folder in (small, large))
            print(f"{name}: {few:.2f} s for {SMALL:,} posts, {many:.2f} s for {LARGE:,}, {many / few:.1f} times")


if __name__ == "__main__":
    run_parts(growth)
