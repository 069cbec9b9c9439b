"""Write every source as a native corpus, with the labels that it covers and its weight in training."""

import csv
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from spacy_suicide_sent.schemes import shipped_scheme

PROJECT = Path(__file__).parent.parent

GOEMOTIONS = {
    "anger": ["anger", "annoyance"],
    "fear": ["fear", "nervousness"],
    "guilt": ["remorse"],
    "sorrow": ["sadness", "grief"],
    "happiness_peacefulness": ["joy", "relief"],
    "hopefulness": ["optimism"],
    "love": ["love"],
    "pride": ["pride"],
    "thankfulness": ["gratitude"],
}
EMPATHETIC = {
    "anger": ["angry", "furious", "annoyed"],
    "fear": ["afraid", "terrified", "anxious", "apprehensive"],
    "guilt": ["guilty", "ashamed"],
    "sorrow": ["sad", "lonely", "devastated"],
    "happiness_peacefulness": ["content", "joyful"],
    "hopefulness": ["hopeful", "anticipating"],
    "pride": ["proud"],
    "thankfulness": ["grateful"],
}
# Chosen on held-out training documents; docs/model-card.md has the comparison.
WEIGHTS = {
    "notes": 1.5,
    "written": 1.0,
    "cssrs-relabelled": 0.8,
    "goemotions-relabelled": 0.4,
    "empathetic-relabelled": 0.4,
    "goemotions": 0.03,
    "empathetic": 0.03,
    "email": 0.1,
}
MOST_TAUGHT = 21_000  # Texts from each source. More would help a little, and cost the encoder's time.


def read_jsonl(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_table(path: Path, columns: list[str] | None = None) -> list[dict]:
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, columns, **dialect))


def decode(codes: str) -> list[str]:
    return sorted(shipped_scheme().codes[code] for code in codes.split(",") if code != "-")


def one_unit(name: str, text: str, emotions: Iterable[str], mapping: dict[str, list[str]]) -> dict:
    labels = [label for label, theirs in mapping.items() if set(theirs).intersection(emotions)]
    sentences = [{"start": 0, "end": len(text), "labels": labels}]
    return {"id": name, "text": text, "sentences": sentences, "covers": list(mapping)}


def written(folder: Path = PROJECT / "sentences") -> Iterator[dict]:
    """Lines of `codes | sentence`, with a blank line between notes."""
    for path in sorted(folder.glob("*.txt")):
        for number, note in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            text, sentences = "", []
            for line in note.strip().split("\n"):
                codes, sentence = line.split(" | ", 1)
                sentences.append({"start": len(text), "end": len(text + sentence), "labels": decode(codes)})
                text += sentence + "\n"
            yield {"id": f"{path.stem}/{number}", "text": text, "sentences": sentences}


def goemotions(data: Path, part: str) -> Iterator[dict]:
    names = (data / "goemotions" / "emotions.txt").read_text().split()
    for row in read_table(data / "goemotions" / f"{part}.tsv", ["text", "emotions", "id"]):
        yield one_unit(row["id"], row["text"], [names[int(i)] for i in row["emotions"].split(",")], GOEMOTIONS)


def empathetic(data: Path) -> Iterator[dict]:
    for row in read_table(data / "empathetic" / "situations.csv"):
        yield one_unit(row["id"], row["text"], [row["emotion"]], EMPATHETIC)


def email(data: Path) -> Iterator[dict]:
    for number, row in enumerate(read_table(data / "email_intent" / "train.tsv", ["request", "text"])):
        if "?" not in row["text"]:  # A request put as a question is no instruction by our guidelines.
            yield one_unit(f"email-{number}", row["text"], [row["request"]], {"instructions": ["Yes"]})


def with_author(note: dict) -> dict:
    author = f"user-{note['id'].split('-')[1]}" if note["source"] == "cssrs" else note["id"]
    return {**note, "author": author}


def other_posts(data: Path, notes: list[dict]) -> Iterator[dict]:
    """Further posts. The dev notes' authors are left out, and a third of the rest, for measuring screening."""

    def opening(text: str) -> str:
        return re.sub("[^a-z]", "", text.lower())[:60]

    trained, used = {note["author"] for note in notes}, {opening(note["text"]) for note in notes}
    measured = {with_author(note)["author"] for note in read_jsonl(data / "notes" / "dev.jsonl")}
    for row in read_table(data / "cssrs" / "posts.csv"):
        is_spare = row["author"] not in measured and int(row["author"].split("-")[1]) % 3
        if (row["author"] in trained or is_spare) and opening(row["text"]) not in used:
            yield {"id": f"{row['author']}/{row['order']}", "author": row["author"], "text": row["text"]}


def relabelled(source: str, records: list[dict]) -> tuple[list[dict], list[dict]]:
    """The records for which we have labels, by id and offset, with those labels; and the other records."""
    ours = defaultdict(list)
    for row in read_table(PROJECT / "labels" / f"{source}.tsv"):
        ours[row["id"]].append({"start": int(row["start"]), "end": int(row["end"]), "labels": decode(row["codes"])})
    labelled = [
        {**record, "sentences": ours[record["id"]], "covers": None} for record in records if record["id"] in ours
    ]
    return labelled, [record for record in records if record["id"] not in ours]


def write(path: Path, records: Iterable[dict], **shared: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"author": record["id"], **record, **shared}) + "\n" for record in records)
    path.write_text("".join(lines), encoding="utf-8")


def main(data: Path, work: Path) -> None:
    notes = [with_author(note) for note in read_jsonl(data / "notes" / "train.jsonl")]
    corpora = {"notes": notes, "written": list(written()), "email": list(email(data))}
    sources = {
        "cssrs": other_posts(data, notes),
        "goemotions": goemotions(data, "train"),
        "empathetic": empathetic(data),
    }
    for source, records in sources.items():
        corpora[f"{source}-relabelled"], corpora[source] = relabelled(source, list(records))
    for name, weight in WEIGHTS.items():
        write(work / "labelled" / f"{name}.jsonl", corpora[name], training_weight=weight)
    for name in (*sources, "email"):
        texts = ({key: record[key] for key in ("id", "author", "text") if key in record} for record in corpora[name])
        write(work / "unlabelled" / f"{name}.jsonl", islice(texts, MOST_TAUGHT))
    write(work / "contrasts.jsonl", written(PROJECT / "contrasts"), training_weight=2)
    # A few sentences that the encoder knows, so that a short pass over the contrasts does not tilt it.
    write(work / "reminders.jsonl", notes[::6] + corpora["written"][::30] + corpora["cssrs-relabelled"][::20])
    for part in ("train", "test"):
        write(work / f"goemotions-{part}.jsonl", goemotions(data, part))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
