"""Convert the notes in assets/, or the invented sample when there are none."""

import subprocess
import sys
from pathlib import Path

SAMPLE = {"train": ["sample/train.csv", "sample/short-notes.csv"], "test": ["sample/test.csv"]}

has_assets = any(path.name != "README.md" for path in Path("assets").glob("[!.]*"))
if not has_assets:
    print("assets/ is empty, so this run uses the invented sample. Its figures mean nothing.")
for part in ("train", "test"):
    sources = [f"assets/{part}"] if has_assets else SAMPLE[part]
    command = [sys.executable, "-m", "corpus_tools", "convert", *sources, "-o", f"work/{part}.spacy"]
    if status := subprocess.call([*command, "--sentences", "lines"]):
        sys.exit(status)
