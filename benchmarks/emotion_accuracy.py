"""The accuracy of the sentence labels on the sets kept for measuring."""

import numpy as np
import pandas as pd
from common import DATA, run_parts

from corpus_tools import read_corpus
from corpus_tools.annotation.predictions import annotate_records
from corpus_tools.annotation.settings import AnnotatorSettings
from corpus_tools.evaluation.scores import Scores
from corpus_tools.formats.base import Fields
from corpus_tools.training.recipe import Recipe
from spacy_suicide_sent.training_settings import TrainingSettings

TRAIN, DEV, LETTERS = (read_corpus(DATA / "notes" / f"{name}.jsonl") for name in ("train", "dev", "letters"))


def summary(gold: list, predicted: list[Fields]) -> dict:
    return Scores.of(gold, ([sentence["labels"] for sentence in note["sentences"]] for note in predicted)).summary()


def trained_f1(recipe: Recipe, train: list, *tests: list) -> list[str]:
    annotate = recipe.annotator(recipe.fit(train))
    return ["{micro_f1:.3f} / {macro_f1:.3f}".format(**summary(test, annotate(test))) for test in tests]


def systems() -> None:
    for system in ("rules", "paper-1", "paper-2", "paper-3", "tuned"):
        print(system, *trained_f1(Recipe(TrainingSettings(system)), TRAIN, DEV, LETTERS), sep=" | ")


def calibration_error(predicted: list[Fields]) -> float:
    """The mean gap between score and frequency, in ten bins, over the scores of 0.05 or more."""
    cells = [
        (p, label in s["gold"]) for note in predicted for s in note["sentences"] for label, p in s["scores"].items()
    ]
    scores = pd.DataFrame(cells, columns=["score", "right"]).query("score >= 0.05")
    bins = scores.groupby((scores["score"] * 10).astype(int).clip(upper=9)).sum()
    return (bins["score"] - bins["right"]).abs().sum() / len(scores)


def shipped() -> None:
    def cell(value: float, interval: list[float] | None) -> str:
        return f"{value:.2f}" + (f" ({interval[0]:.2f}–{interval[1]:.2f})" if interval else "")

    columns = {}
    for name, gold in (("dev", DEV), ("letters", LETTERS)):
        for model in ("default", "encoder"):
            predicted = list(annotate_records(gold, AnnotatorSettings(model)))
            found = summary(gold, predicted)
            in_gold = {label: score for label, score in found["labels"].items() if score["tp"] + score["fn"]}
            columns[name] = {label: score["tp"] + score["fn"] for label, score in in_gold.items()}
            columns[f"{name} {model}"] = {label: cell(s["f1"], s["f1_interval"]) for label, s in in_gold.items()}
            for average in ("micro_f1", "macro_f1"):
                columns[f"{name} {model}"][average] = cell(found[average], found[f"{average}_interval"])
            print(name, model, f"{found['micro_f1']:.3f} / {found['macro_f1']:.3f}", end=", ")
            print(f"calibration error {calibration_error(predicted):.3f}")
    print(pd.DataFrame(columns).to_csv(sep="|", float_format="%d"))
    for threshold in (0.15, None, 0.8):
        found = summary(DEV, list(annotate_records(DEV, AnnotatorSettings(threshold=threshold))))["overall"]
        print(f"default on dev, threshold {threshold}: P {found['precision']:.2f}, R {found['recall']:.2f}")


def adapting() -> None:
    """The default has seen the training notes, so they cannot show adapting. Each half of dev adapts for the other."""
    for size in (10, 25, 50, 70):
        for base in (None, "default"):
            recipe, scores = Recipe(base=base), []
            for seed in range(3):
                shuffled = [DEV[i] for i in np.random.default_rng(seed).permutation(len(DEV))]
                halves = shuffled[:70], shuffled[70:]
                predicted = [
                    note for a, b in (halves, halves[::-1]) for note in recipe.annotator(recipe.fit(b[:size]))(a)
                ]
                scores.append(summary(shuffled, predicted)["micro_f1"])
            print(f"{size} notes, from {base or 'nothing'}: {np.mean(scores):.3f}")


if __name__ == "__main__":
    run_parts(systems, shipped, adapting)
