"""What the benchmarks share. Each takes the data folder, then the names of the parts to run, or none for all.

The speed benchmarks can do without the folder, and then read the project's own model-written sentences.
"""

import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import pandas as pd

HAS_DATA = len(sys.argv) > 1 and Path(sys.argv[1], "notes", "train.jsonl").is_file()
DATA = Path(sys.argv[1] if HAS_DATA else "DATA")
sys.path.append(str(Path(__file__).parent.parent / "projects" / "shipped_models" / "scripts"))  # For sources.py.
COMMAND = [sys.executable, "-m", "corpus_tools"]


def notes(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / "notes" / f"{name}.jsonl").read_bytes().splitlines()]


def table(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / name, keep_default_na=False)


@cache
def own_notes(kind: str = "") -> list[dict]:
    """The labelled notes that the project holds, or those of one kind, such as "forum" or "letters"."""
    from sources import EMOTIONS, written

    return [note for note in written("sentences", EMOTIONS) if note["id"].startswith(f"sentences/{kind}")]


def _as_paragraphs(notes: list[dict]) -> list[str]:
    return [note["text"].strip().replace("\n", " ") for note in notes]


@cache
def post_texts() -> list[str]:
    """Thousands of posts to time: those of C-SSRS, or else all of the project's own notes."""
    return table("cssrs/posts.csv")["text"].tolist() if HAS_DATA else _as_paragraphs(own_notes())


def forum_texts() -> list[str]:
    """A few hundred posts of distress, in which the network has much to read."""
    if HAS_DATA:
        return [json.loads(line)["text"] for line in (DATA / "forum" / "dev.jsonl").read_bytes().splitlines()]
    return _as_paragraphs(own_notes("forum")[::3])


def printed_json(*arguments: object) -> dict:
    return json.loads(subprocess.check_output([*COMMAND, *map(str, arguments), "--json"]))


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_parts(*parts: Callable[[], None], on_request: tuple[Callable[[], None], ...] = ()) -> None:
    """Those that the command line names, or else all but the ones `on_request`."""
    by_name = {part.__name__: part for part in (*parts, *on_request)}
    asked = sys.argv[1 + HAS_DATA :]
    if unknown := [name for name in asked if name not in by_name]:
        sys.exit(f"{unknown[0]} is neither the data folder nor one of the parts: {', '.join(by_name)}")
    for part in [by_name[name] for name in asked] or parts:
        print(f"\n== {part.__name__}", flush=True)
        part()
