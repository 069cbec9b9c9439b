"""Sentence splitting and placeholders against the notes: python benchmarks/text_accuracy.py DATA_FOLDER"""

import json
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import spacy
from spacy.scorer import PRFScore


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def visible(text: str) -> int:
    return len("".join(text.split()))


def boundary_f1(notes: list[dict], lay_out: Callable[[str], str], component: str) -> float:
    """Over the boundaries inside each note, once its sentences are joined by spaces and laid out."""
    nlp = spacy.blank("en")
    nlp.add_pipe(component)
    score = PRFScore()
    for note in notes:
        text = lay_out(" ".join(note["text"][s["start"] : s["end"]] for s in note["sentences"]))
        gold = {visible(note["text"][: s["start"]]) for s in note["sentences"]}
        found = {visible(text[: sentence.start_char]) for sentence in nlp(text).sents}
        score.score_set(found - {0}, gold - {0})
    return score.fscore


def wrapped(text: str) -> str:
    return textwrap.fill(text, 70, break_long_words=False, break_on_hyphens=False)


def placeholder_score(letters: list[dict]) -> PRFScore:
    """A match has the same type and an overlapping span, and each gold entity matches once."""
    nlp = spacy.blank("en")
    nlp.add_pipe("suicide_sent_placeholders")
    score = PRFScore()
    for letter in letters:
        unmatched = list(letter["entities"])
        for span in nlp(letter["text"]).spans["placeholders"]:
            same = [e for e in unmatched if e["label"] == span.label_]
            if match := next(
                (e for e in same if e["start"] < span.end_char and span.start_char < e["end"]), None
            ):
                unmatched.remove(match)
                score.tp += 1
            else:
                score.fp += 1
        score.fn += len(unmatched)
    return score


if __name__ == "__main__":
    folder = Path(sys.argv[1]) / "notes"
    dev = read(folder / "dev.jsonl")
    for name in ("suicide_sent_sentences", "sentencizer"):
        print(
            f"{name}: paragraphs {boundary_f1(dev, str, name):.3f}, wrapped {boundary_f1(dev, wrapped, name):.3f}"
        )
    found = placeholder_score(read(folder / "letters.jsonl"))
    print(f"placeholders: P {found.precision:.3f} R {found.recall:.3f} F1 {found.fscore:.3f}")
