"""What the benchmarks share. Each takes the data folder, then the names of the parts to run, or none for all."""

import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

DATA = Path(sys.argv[1])
sys.path.append(str(Path(__file__).parent.parent / "projects" / "shipped_models" / "scripts"))  # For sources.py.
COMMAND = [sys.executable, "-m", "corpus_tools"]


def notes(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / "notes" / f"{name}.jsonl").read_bytes().splitlines()]


def table(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / name, keep_default_na=False)


def printed_json(*arguments: object) -> dict:
    return json.loads(subprocess.check_output([*COMMAND, *map(str, arguments), "--json"]))


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_parts(*parts: Callable[[], None]) -> None:
    for part in parts:
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            print(f"\n== {part.__name__}", flush=True)
            part()
