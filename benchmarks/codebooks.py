"""A codebook's learning curve on GoEmotions labels that no shipped model learned, and the time that it takes.

The corpus is from GoEmotions' training set, the answers are its raters' labels, and the scores are on its test set.
"""

import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import spacy
from common import COMMAND, DATA, run_parts, seconds
from peers import untuned_vectors
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from sources import read_jsonl, read_table

from corpus_tools import write_corpus
from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.schemes import Scheme
from spacy_suicide_sent.training.codebook import BACKGROUND_SENTENCES, CodebookVectors, Lesson, vectors_of
from spacy_suicide_sent.voters.few_shot import Background

CODEBOOK = Path(__file__).with_name("goemotions-codebook.toml")
SCHEME = Scheme.read(CODEBOOK)
CORPUS_SIZE, ANSWERS_A_ROUND = 5000, 50


@cache
def goemotions(part: str) -> pd.DataFrame:
    """The texts, and a 0/1 column for each label. The corpus is of texts that the network never saw."""
    names = (DATA / "goemotions" / "emotions.txt").read_text().split()
    rows = pd.DataFrame(read_table(DATA / "goemotions" / f"{part}.tsv", ["text", "emotions", "id"]))
    if part == "train":
        seen = {
            row["id"]
            for row in read_table(Path(__file__).parent.parent / "projects/shipped_models/labels/goemotions.tsv")
        }
        rows = rows[~rows["id"].isin(seen)].sample(CORPUS_SIZE, random_state=0)
    marks = rows["emotions"].str.get_dummies(",").rename(columns=lambda number: names[int(number)])
    return pd.concat([rows["text"], marks], axis=1)


def measures(label: str, scores: Array, threshold: float) -> dict[str, float]:
    truth = goemotions("test")[label]
    found = {"AUC": roc_auc_score(truth, scores), "AP": average_precision_score(truth, scores)}
    return found | {"F1": f1_score(truth, scores >= threshold), "share marked": np.mean(scores >= threshold)}


def peer() -> Iterator[dict]:
    """The examples and the definition against the corpus as weak negatives."""
    background = untuned_vectors(goemotions("train")["text"].tolist()[:BACKGROUND_SENTENCES])
    test = untuned_vectors(goemotions("test")["text"].tolist())
    for label in SCHEME.labels:
        examples = untuned_vectors([label.definition, *label.examples])
        fitted = LogisticRegression(class_weight="balanced")
        fitted.fit(np.vstack([examples, background]), [1] * len(examples) + [0] * len(background))
        yield {"system": "logistic regression on the untuned MiniLM"} | measures(
            label.name, fitted.predict_proba(test)[:, 1], 0.5
        )


def ours() -> Iterator[dict]:
    """As `train` and `review --label` do it, with each text read once rather than in every round."""
    network = load_model("default").classifiers.voters["network"]
    corpus, test = (vectors_of(network, goemotions(part)["text"].tolist()) for part in ("train", "test"))
    background, codebook = Background(corpus[:BACKGROUND_SENTENCES]), CodebookVectors(network, SCHEME)

    for label in SCHEME.labels:
        truth = goemotions("train")[label.name].to_numpy(np.float32)

        def learned(answered: Array, label=label, truth=truth):
            lesson = Lesson(
                background, codebook.of(label), corpus[answered], truth[answered], np.ones(len(answered)), answered
            )
            head = lesson.head(np.ones(len(answered), bool))
            return head, background.threshold(head)

        def row(system: str, answered: Array, label=label) -> dict:
            head, threshold = learned(answered)
            return {"system": system} | measures(label.name, expit(head.logits(test)), threshold)

        chosen = np.zeros(0, int)
        yield row("the codebook alone", chosen)
        while len(chosen) < 200:
            head, _ = learned(chosen)
            distance = np.abs(head.logits(corpus))
            distance[chosen] = np.inf
            chosen = np.append(chosen, distance.argsort()[:ANSWERS_A_ROUND])
            if len(chosen) in (50, 100, 200):
                yield row(f"{len(chosen)} chosen answers", chosen)
        for size in (50, 100, 200):
            for seed in range(5):
                yield row(f"{size} random answers", np.random.default_rng(seed).permutation(len(corpus))[:size])


def learning_curve() -> None:
    print(pd.DataFrame([*peer(), *ours()]).groupby("system", sort=False).mean().round(3).to_string())


def time_taken() -> None:
    nlp, posts, sentences = spacy.blank("en"), [], 0
    nlp.add_pipe("suicide_sent_sentences")
    for post in read_jsonl(DATA / "forum" / "posts.jsonl"):
        if sentences < 10_000:
            posts.append(post)
            sentences += len(nlp(post["text"]).spans["sentences"])
    with tempfile.TemporaryDirectory() as folder:

        def timed(step: str, *arguments: object) -> None:
            command = [*COMMAND, *map(str, arguments)]
            took = seconds(lambda: subprocess.run(command, cwd=folder, check=True, stderr=subprocess.DEVNULL))
            print(f"{step}: {took:.1f} s")

        write_corpus(posts, f"{folder}/posts.jsonl")
        timed("train", "train", "posts.jsonl", "--codebook", CODEBOOK, "-o", "model")
        timed("review", "review", "posts.jsonl", "--model", "model", "--label", "desire", "-o", "sheet.csv")
        pd.read_csv(f"{folder}/sheet.csv").assign(labels=["yes", "no"] * 25).to_csv(f"{folder}/sheet.csv", index=False)
        timed("apply", "review", "posts.jsonl", "--apply", "sheet.csv", "-o", "answered.jsonl")
        timed("train again", "train", "answered.jsonl", "--codebook", CODEBOOK, "-o", "model")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_parts(learning_curve, time_taken)
