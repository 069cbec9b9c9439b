"""Reads each source of training text as native records, with the labels that it covers."""

import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from damage import damaged

from spacy_suicide_sent.schemes import shipped_scheme

PROJECT = Path(__file__).parent.parent

CODES = shipped_scheme("emotions").codes | shipped_scheme("constructs").codes
EMOTIONS = list(shipped_scheme("emotions").names)
BOTH_SCHEMES = [*EMOTIONS, *shipped_scheme("constructs").names]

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
# One record in so many is kept aside, to choose settings and thresholds.
HELD_OUT_EVERY = {"forum": 10, "notes": 10, "pairs": 12, "written": 20}


def read_jsonl(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_table(path: Path, columns: list[str] | None = None) -> list[dict]:
    dialect = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, columns, **dialect))


def decode(codes: str) -> list[str] | None:
    """A dash is no label, and a question mark is a sentence that is not English."""
    return None if codes == "?" else sorted({CODES[code.strip()] for code in codes.split(",") if code != "-"})


def one_unit(name: str, text: str, labels: list[str], covers: Iterable[str]) -> dict:
    sentences = [{"start": 0, "end": len(text), "labels": labels}]
    return {"id": name, "text": text, "sentences": sentences, "covers": list(covers)}


def mapped(name: str, text: str, emotions: Iterable[str], mapping: dict[str, list[str]]) -> dict:
    labels = [label for label, theirs in mapping.items() if set(theirs).intersection(emotions)]
    return one_unit(name, text, labels, mapping)


def written(folder: str, covers: list[str]) -> Iterator[dict]:
    """Lines of `codes | sentence`, with a blank line between notes."""
    for path in sorted((PROJECT / folder).glob("*.txt")):
        for number, note in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            text, sentences = "", []
            for line in note.strip().split("\n"):
                codes, sentence = line.split(" | ", 1)
                sentences.append({"start": len(text), "end": len(text + sentence), "labels": decode(codes)})
                text += sentence + "\n"
            yield {"id": f"{folder}/{path.stem}/{number}", "text": text, "sentences": sentences, "covers": covers}


def with_our_labels(source: str, records: list[dict], covers: list[str]) -> list[dict]:
    """The records for which `labels` has rows, by id and offset, with those labels."""
    ours = defaultdict(list)
    for row in read_table(PROJECT / "labels" / f"{source}.tsv"):
        ours[row["id"]].append({"start": int(row["start"]), "end": int(row["end"]), "labels": decode(row["codes"])})
    return [{**record, "sentences": ours[record["id"]], "covers": covers} for record in records if record["id"] in ours]


def without(records: list[dict], others: list[dict]) -> list[dict]:
    taken = {record["id"] for record in others}
    return [record for record in records if record["id"] not in taken]


def damaged_copies(records: list[dict]) -> Iterator[dict]:
    """Of a third of the sentences with a label, and fewer of the others. A copy keeps its author, and so its fold."""
    draw = random.Random(0)
    for record in records:
        for number, sentence in enumerate(record["sentences"]):
            labels = sentence["labels"]
            if labels is not None and draw.random() < (0.33 if labels else 0.1):
                text = damaged(record["text"][sentence["start"] : sentence["end"]], draw)
                copy = one_unit(f"{record['id']}/damaged-{number}", text, labels, record["covers"])
                yield copy | {"author": record.get("author", record["id"])}


def with_author(note: dict) -> dict:
    author = f"user-{note['id'].split('-')[1]}" if note["source"] == "cssrs" else note["id"]
    return {**note, "author": author}


@dataclass
class Sources:
    """`data` is the folder that README.md describes."""

    data: Path

    @cached_property
    def notes(self) -> list[dict]:
        return [with_author(note) | {"covers": EMOTIONS} for note in read_jsonl(self.data / "notes" / "train.jsonl")]

    def goemotions(self, part: str) -> list[dict]:
        names = (self.data / "goemotions" / "emotions.txt").read_text().split()
        return [
            mapped(row["id"], row["text"], [names[int(i)] for i in row["emotions"].split(",")], GOEMOTIONS)
            for row in read_table(self.data / "goemotions" / f"{part}.tsv", ["text", "emotions", "id"])
        ]

    def empathetic(self) -> list[dict]:
        rows = read_table(self.data / "empathetic" / "situations.csv")
        return [mapped(row["id"], row["text"], [row["emotion"]], EMPATHETIC) for row in rows]

    def email(self) -> list[dict]:
        rows = read_table(self.data / "email_intent" / "train.tsv", ["request", "text"])
        return [
            mapped(f"email-{number}", row["text"], [row["request"]], {"instructions": ["Yes"]})
            for number, row in enumerate(rows)
            if "?" not in row["text"]  # A request put as a question is no instruction by our guidelines.
        ]

    def offmychest(self) -> list[dict]:
        """Its makers wrote some characters as <U+0092>, by their numbers in Windows-1252."""

        def character(escape: re.Match) -> str:
            number = int(escape[1], 16)
            return bytes([number]).decode("cp1252", "ignore") if number < 256 else chr(number)

        records = read_jsonl(self.data / "offmychest" / "sentences.jsonl")
        return [record | {"text": re.sub(r"<U\+([0-9A-F]+)>", character, record["text"])} for record in records]

    def cssrs(self) -> list[dict]:
        """Posts beyond the notes. The dev notes' authors are left out, as is a third of the rest for screening."""

        def opening(text: str) -> str:
            return re.sub("[^a-z]", "", text.lower())[:60]

        trained, used = {note["author"] for note in self.notes}, {opening(note["text"]) for note in self.notes}
        measured = {with_author(note)["author"] for note in read_jsonl(self.data / "notes" / "dev.jsonl")}
        posts = []
        for row in read_table(self.data / "cssrs" / "posts.csv"):
            is_spare = row["author"] not in measured and int(row["author"].split("-")[1]) % 3
            if (row["author"] in trained or is_spare) and opening(row["text"]) not in used:
                posts.append({"id": f"{row['author']}/{row['order']}", "author": row["author"], "text": row["text"]})
        return posts

    @cached_property
    def _with_our_labels(self) -> dict[str, list[dict]]:
        return {
            "forum": with_our_labels("forum", read_jsonl(self.data / "forum" / "posts.jsonl"), BOTH_SCHEMES),
            "notes": self.notes,
            "written": list(written("sentences", EMOTIONS)),
            "contrasts": list(written("contrasts", EMOTIONS)),
            "pairs": list(written("pairs", BOTH_SCHEMES)),
            "cssrs": with_our_labels("cssrs", self.cssrs(), BOTH_SCHEMES),
            "goemotions-relabelled": with_our_labels("goemotions", self.goemotions("train"), BOTH_SCHEMES),
            "empathetic-relabelled": with_our_labels("empathetic", self.empathetic(), BOTH_SCHEMES),
        }

    @cached_property
    def held_out(self) -> dict[str, list[dict]]:
        return {name: self._with_our_labels[name][::every] for name, every in HELD_OUT_EVERY.items()}

    @cached_property
    def labelled(self) -> dict[str, list[dict]]:
        """Every training source by name, less what is held out."""
        ours = {name: without(records, self.held_out.get(name, [])) for name, records in self._with_our_labels.items()}
        return ours | {
            "goemotions": without(self.goemotions("train"), ours["goemotions-relabelled"]),
            "empathetic": without(self.empathetic(), ours["empathetic-relabelled"]),
            "email": self.email(),
            "damaged": list(damaged_copies(ours["forum"] + ours["notes"] + ours["pairs"])),
        }

    @cached_property
    def unlabelled(self) -> dict[str, list[dict]]:
        """Real text that has none of our labels."""
        sources = {name: self.labelled[name] for name in ("goemotions", "empathetic", "email")}
        sources |= {"offmychest": self.offmychest(), "cssrs": without(self.cssrs(), self.labelled["cssrs"])}
        return {
            name: [{key: record[key] for key in ("id", "author", "text") if key in record} for record in records]
            for name, records in sources.items()
        }
