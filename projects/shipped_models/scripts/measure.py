"""Counts each shipped model's right and wrong labels on the dev sets at every threshold, for the report to quote.

Usage: measure.py DATA [MODEL...]. Nothing is chosen from these counts, and no text is kept.
"""

import json
import sys
from pathlib import Path

import numpy as np

from corpus_tools.annotation.predictions import predicted_afresh
from corpus_tools.annotation.settings import AnnotatorSettings
from corpus_tools.corpus.files import read_corpus
from corpus_tools.report.measurements import FOLDER, THRESHOLDS
from spacy_suicide_sent.labelling.loading import SHIPPED_NAMES, SHIPPED_SCHEMES, load_model

FILES = {"emotions": ["forum/dev.jsonl", "notes/dev.jsonl"], "constructs": ["forum/dev_constructs.jsonl"]}
TEXTS = {"emotions": "forum posts and last statements", "constructs": "forum posts"}


def counts_by_threshold(scores: list[float]) -> list[int]:
    return (np.array(scores)[:, None] >= THRESHOLDS).sum(axis=0).tolist()


def measure(name: str, data: Path) -> dict:
    model, scheme = load_model(name), SHIPPED_SCHEMES[name]
    records = read_corpus(*(data / file for file in FILES[scheme]))
    # A label that the lowest threshold does not give, as where the lookup overrules it, no threshold gives.
    predicted = predicted_afresh(records, AnnotatorSettings(name, threshold=THRESHOLDS[0]))
    sentences = [sentence for record in predicted for sentence in record.sentences if sentence.gold is not None]
    labels = {}
    for label in model.labels:
        given = [sentence for sentence in sentences if label in sentence.labels]
        labels[label] = {
            "examples": sum(label in sentence.gold for sentence in sentences),
            "right": counts_by_threshold([s.scores[label] for s in given if label in s.gold]),
            "wrong": counts_by_threshold([s.scores[label] for s in given if label not in s.gold]),
        }
    return {"checksum": model.checksum, "texts": TEXTS[scheme], "sentences": len(sentences), "labels": labels}


if __name__ == "__main__":
    for name in sys.argv[2:] or SHIPPED_NAMES:
        (FOLDER / f"{name}.json").write_text(json.dumps(measure(name, Path(sys.argv[1]))) + "\n")
