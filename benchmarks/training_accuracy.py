"""The accuracy of each way of training, on the sets kept for measuring."""

import warnings

import numpy as np
from common import DATA, run_parts

from corpus_tools import read_corpus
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


def adapting() -> None:
    """The default has seen the training notes, so they cannot show adapting. Each half of dev adapts for the other."""
    shuffled = [DEV[i] for i in np.random.default_rng(0).permutation(len(DEV))]
    first, second = shuffled[:70], shuffled[70:]
    for size in (10, 70):
        for base in (None, "default"):
            recipe = Recipe(TrainingSettings(base=base))
            predicted = recipe.annotator(recipe.fit(second[:size]))(first) + recipe.annotator(recipe.fit(first[:size]))(
                second
            )
            print(f"{size} notes, from {base or 'nothing'}: {summary(shuffled, predicted)['micro_f1']:.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    run_parts(systems, adapting)
