"""The accuracy of the author-level methods. Needs the authors extra."""

from dataclasses import replace

import numpy as np
import pandas as pd
from common import DATA, run_parts, table
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sources import Sources

from corpus_tools import read_histories
from spacy_suicide_sent.authors.groups import segments
from spacy_suicide_sent.authors.markers import StyleCounter
from spacy_suicide_sent.authors.screening import evaluation
from spacy_suicide_sent.authors.screening.histories import labels_of
from spacy_suicide_sent.authors.screening.paper import fit_distance
from spacy_suicide_sent.authors.screening.settings import ScreeningSettings
from spacy_suicide_sent.authors.transformer import StyleMarkers
from spacy_suicide_sent.errors import InputError

FOLDS, REPEATS = 5, 2


def liwc() -> None:
    reference = table("liwc_reference/scores.csv")
    ours = StyleMarkers().set_output(transform="pandas").fit_transform(reference["text"])
    print(reference.drop(columns=["id", "text"]).corrwith(ours).dropna().round(3).to_string())


def screening() -> None:
    histories = read_histories(DATA / "cssrs" / "posts.csv")
    labels, texts = (labels_of(histories), np.array([" ".join(history.writings) for history in histories], object))
    sources = Sources(DATA)
    seen = {record["author"] for record in (*sources.notes, *sources.cssrs())}
    unseen = np.array([history.author not in seen for history in histories])
    aucs: dict[str, list] = {}

    def record(name: str, authors: np.ndarray, scores: np.ndarray) -> None:
        parts = (..., unseen[authors])
        aucs.setdefault(name, []).append([roc_auc_score(labels[authors][part], scores[part]) for part in parts])

    for system, normality in (("default", True), ("paper-3", True), ("distance", True), ("distance", False)):
        settings = ScreeningSettings(system, normality=normality)
        try:
            models = list(evaluation.held_out_models(histories, settings, FOLDS, REPEATS))
        except InputError as error:
            print(system, error)
            continue
        for model, test in models:
            sums = np.vstack([model.features.counts(histories[i].writings).toarray().sum(axis=0) for i in test])
            record(system + " without the normality filter" * (not normality), test, model.judge(sums)[0])
            for name, scorer in zip(("paper-1", "paper-2"), model.scorers if system == "paper-3" else (), strict=False):
                record(name, test, replace(model, scorers=[scorer]).judge(sums)[0])
            if system == "default":
                peer = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2), LogisticRegression(C=10))
                peer.fit(np.delete(texts, test), np.delete(labels, test))
                record("TF-IDF, logistic regression", test, peer.decision_function(texts[test]))
        if system == "default":
            print(pd.Series(evaluation.cross_validated(histories, models)).round(3).to_string())
    print(f"Mean AUC of the folds, then among the {unseen.sum()} authors of whom the emotion model saw nothing:")
    for name, folds in aucs.items():
        print(name, np.mean(folds, axis=0).round(3))


def russian() -> None:
    counter = StyleCounter.of("ru")

    def joined(name: str) -> tuple[np.ndarray, np.ndarray]:
        """The paper's way: each class's texts are joined, and cut into segments."""
        posts = table(name)
        distressed = (posts["sadness"] > 0) | (posts["fear"] > 0)
        parts = [segments("\n".join(posts["text"][distressed == label]), 100) for label in (False, True)]
        return counter.markers(counter.counts(parts[0] + parts[1])), np.repeat([0, 1], list(map(len, parts)))

    (train, known), (test, labels) = joined("brighter/ru_train.csv"), joined("brighter/ru_test.csv")
    for normality in (True, False):
        model = fit_distance(train, known, counter.names, normality)
        right = (model.logits(test) > 0) == labels
        balanced = (right[labels == 0].mean() + right[labels == 1].mean()) / 2
        print(f"normality={normality}: balanced accuracy {balanced:.3f} on {np.bincount(labels)} segments, from")
        print("  ", *(counter.names[column] for column in model.columns))


if __name__ == "__main__":
    run_parts(liwc, screening, russian)
