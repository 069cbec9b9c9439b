"""The shipped models on the sets kept for measuring, beside the Suicide Risk Lexicon."""

import json
from functools import cache

import lexicon
import numpy as np
import pandas as pd
from common import DATA, run_parts, table
from sklearn.metrics import f1_score, roc_auc_score

from corpus_tools import label_sentences, read_corpus
from corpus_tools.annotation.predictions import predicted_afresh
from corpus_tools.annotation.settings import AnnotatorSettings
from corpus_tools.corpus.records import Record
from corpus_tools.evaluation.scores import Scores
from spacy_suicide_sent.scoring import Tally

MODELS = ("fast", "default", "encoder")
CHEERFUL = {"hopefulness", "happiness_peacefulness"}
BRIGHTER = {"anger": "anger", "fear": "fear", "joy": "happiness_peacefulness", "sadness": "sorrow"}


@cache
def gold(name: str) -> list[Record]:
    if name in ("texas", "cssrs"):
        return [record for record in gold("notes/dev") if record.fields["source"] == name]
    return read_corpus(DATA / f"{name}.jsonl")


@cache
def predicted(name: str, model: str, threshold: float | None = None) -> list[Record]:
    if name in ("texas", "cssrs"):
        return [record for record in predicted("notes/dev", model) if record.fields["source"] == name]
    return list(predicted_afresh(gold(name), AnnotatorSettings(model, threshold=threshold)))


def summary(name: str, model: str, threshold: float | None = None) -> dict:
    return Scores.of_records(gold(name), predicted(name, model, threshold)).summary()


def with_interval(value: float, interval: list[float] | None) -> str:
    return f"{value:.2f}" + (f" ({interval[0]:.2f}–{interval[1]:.2f})" if interval else "")


def by_label(name: str, model: str) -> dict[str, str]:
    found = summary(name, model)
    labels = {label: score for label, score in found["labels"].items() if score["tp"] + score["fn"]}
    return {label: with_interval(score["f1"], score["f1_interval"]) for label, score in labels.items()}


def examples(name: str) -> pd.Series:
    return pd.Series([label for record in gold(name) for own in record.gold for label in own]).value_counts()


def lexicon_summary(name: str, labels: dict) -> dict:
    tally = Tally()
    for record in gold(name):
        for sentence in record.sentences:
            text = record.text[sentence.start : sentence.end]
            tally.add(labels.keys() & sentence.gold, [label for label in labels if lexicon.count_terms(label, text)])
    return tally.summary()


def beside_the_lexicon(name: str, model: str, labels: dict) -> None:
    tally = Tally()
    for sentence in (sentence for record in predicted(name, model) for sentence in record.sentences):
        tally.add(labels.keys() & sentence.gold, labels.keys() & sentence.labels)
    for system, found in ((model, tally.summary()), ("lexicon", lexicon_summary(name, labels))):
        print(
            f"On the {len(labels)} labels of the lexicon, {system}: {found['micro_f1']:.3f} / {found['macro_f1']:.3f}"
        )


def calibration_error(records: list[Record]) -> float:
    """The mean gap between score and frequency, in ten bins, over the scores of 0.05 or more."""
    cells = [(p, label in s.gold) for record in records for s in record.sentences for label, p in s.scores.items()]
    scores = pd.DataFrame(cells, columns=["score", "right"]).query("score >= 0.05")
    bins = scores.groupby((scores["score"] * 10).astype(int).clip(upper=9)).sum()
    return (bins["score"] - bins["right"]).abs().sum() / len(scores)


def print_overall(name: str, model: str) -> None:
    found = summary(name, model)
    low, high = found["micro_f1_interval"]
    figures = f"{found['micro_f1']:.3f} ({low:.2f}–{high:.2f}) / {found['macro_f1']:.3f}"
    print(
        name, found["sentences"], model, figures, f"calibration error {calibration_error(predicted(name, model)):.3f}"
    )


def emotions() -> None:
    for name in ("forum/dev", "notes/dev", "texas", "cssrs", "notes/letters"):
        for model in MODELS:
            print_overall(name, model)
    for name in ("forum/dev", "texas"):
        columns = {"examples": examples(name)} | {model: by_label(name, model) for model in MODELS}
        print(name, pd.DataFrame(columns).sort_index().to_csv(sep="|"), sep="\n")
    for threshold in (0.15, None, 0.8):
        found = summary("forum/dev", "default", threshold)["overall"]
        print(f"default, threshold {threshold}: P {found['precision']:.2f}, R {found['recall']:.2f}")
    beside_the_lexicon("forum/dev", "default", lexicon.EMOTIONS)


def hard_sentences() -> None:
    """A text is right if its sentences have every label that it must, and none that it must not."""
    cases = pd.DataFrame(map(json.loads, (DATA.parent / "faults" / "sentences.jsonl").read_bytes().splitlines()))
    for model in MODELS:
        given = label_sentences(cases["text"], model=model).groupby("id")["labels"].sum().map(set)
        is_right = [
            own >= set(case.must) and own.isdisjoint(case.must_not)
            for own, case in zip(given, cases.itertuples(), strict=True)
        ]
        is_not_cheerful = ~cases["must_not"].map(CHEERFUL.isdisjoint)
        wrongly_cheerful = ~given[is_not_cheerful].map(CHEERFUL.isdisjoint)
        print(
            f"{model}: {sum(is_right)} of {len(cases)} right;",
            f"{wrongly_cheerful.sum()} of the {is_not_cheerful.sum()} that must not be hope or happiness are",
        )


def constructs() -> None:
    name = "forum/dev_constructs"
    print_overall(name, "constructs")
    theirs = {
        label: f"{score['f1']:.2f}" for label, score in lexicon_summary(name, lexicon.CONSTRUCTS)["labels"].items()
    }
    columns = {"examples": examples(name), "constructs": by_label(name, "constructs"), "lexicon": theirs}
    print(pd.DataFrame(columns).sort_index().to_csv(sep="|"))
    beside_the_lexicon(name, "constructs", lexicon.CONSTRUCTS)


def highest_scores(texts: pd.Series, model: str | list[str]) -> pd.DataFrame:
    scores = label_sentences(texts, model=model).groupby("id").max(numeric_only=True).filter(like="score_")
    return scores.rename(columns=lambda name: name.removeprefix("score_")).fillna(0)


def people() -> None:
    """Against people's labels: the AUC of a text's highest score, and of its count of the lexicon's terms."""

    def lexicon_auc(truth: pd.Series, texts: pd.Series, labels: list[str]) -> float:
        return roc_auc_score(truth, [sum(lexicon.count_terms(label, text) for label in labels) for text in texts])

    posts = table("forum/human.csv")
    scores = highest_scores(posts["text"], ["default", "constructs"])
    for column, *choices in (
        ("irf_belong", ["thwarted_belongingness"], ["sorrow"]),
        ("irf_burden", ["burdensomeness", "wish_to_die"], ["burdensomeness"], ["hopelessness"]),
    ):
        for labels in choices:
            ours = roc_auc_score(posts[column], scores[labels].max(axis=1))
            print(
                f"{column} from {labels}: {ours:.3f}, lexicon {lexicon_auc(posts[column], posts['text'], labels):.3f}"
            )

    texts = table("brighter/en_train.csv")
    for theirs, ours in BRIGHTER.items():
        if ours in lexicon.EMOTIONS:
            print(f"BRIGHTER {theirs}, lexicon: AUC {lexicon_auc(texts[theirs], texts['text'], [ours]):.2f}")
    for model in MODELS:
        found = label_sentences(texts["text"], model=model).groupby("id")
        for theirs, ours in BRIGHTER.items():
            auc = roc_auc_score(texts[theirs], found[f"score_{ours}"].max().fillna(0))
            f1 = f1_score(texts[theirs], np.array([ours in labels for labels in found["labels"].sum()]))
            print(f"BRIGHTER {theirs}, {model}: AUC {auc:.2f}, F1 {f1:.2f}")


if __name__ == "__main__":
    run_parts(emotions, hard_sentences, constructs, people)
