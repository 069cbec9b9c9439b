"""Checks `shares` and `compare` in seeded simulations, and on real labels where a data folder is given.

python benchmarks/inference.py [DATA] [coverage] [comparisons] [forum]
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from simulation import Simulation

from corpus_tools import read_corpus
from corpus_tools.annotation.predictions import predicted_afresh
from corpus_tools.annotation.settings import AnnotatorSettings
from corpus_tools.statistics.comparison import comparison_rows
from corpus_tools.statistics.documents import CountedCorpus
from corpus_tools.statistics.question import Comparison
from corpus_tools.statistics.sampling import SamplePlan
from corpus_tools.statistics.shares import Shares, share_rows
from corpus_tools.statistics.study import Study
from spacy_suicide_sent.authors.markers import StyleCounter

SHARES = (0.01, 0.03, 0.1, 0.3)
LABELS_PER_SHARE = 4
DESIGNS = [(50, False), (50, True), (150, False), (150, True)]


def _labels() -> Iterator[tuple[str, float]]:
    return ((f"label_{share}_{copy}", share) for share in SHARES for copy in range(LABELS_PER_SHARE))


def coverage(corpora: int, designs: list[tuple[int, bool]] = DESIGNS) -> pd.DataFrame:
    """How often the intervals hold the share that the corpus was made with, by the sample's size and kind."""
    truth, results = dict(_labels()), []
    for seed in range(corpora):
        simulation = Simulation(np.random.default_rng(seed))
        for name, share in truth.items():
            simulation.add_label(name, share)
        predictions = simulation.predictions()
        for size, by_label in designs:
            sample = simulation.labelled(predictions, SamplePlan(size, by_label=by_label, seed=seed))
            for row in Shares().rows(Study.with_sample(predictions, CountedCorpus((), None), sample)):
                share = truth[row["label"]]
                for kind, prefix in (("corrected", "sentence"), ("uncorrected", "uncorrected_sentence")):
                    holds = row[f"{prefix}_low"] <= share <= row[f"{prefix}_high"]
                    results.append({"kind": kind, "size": size, "by_label": by_label, "share": share, "holds": holds})
    return pd.DataFrame(results).pivot_table("holds", ["kind", "size", "by_label"], "share")


@dataclass(frozen=True)
class Scenario:
    """Each tuple has a value for each group. `gain` multiplies the share, and `sample` is a validation's size."""

    authors: tuple[int, ...] = (100, 100)
    length: tuple[float, ...] = (9, 9)
    gain: tuple[float, ...] = (1, 1)
    recall: tuple[float, ...] = (0.6, 0.6)
    posts: float = 3
    likeness: float = 0.05
    sample: int = 0


SCENARIOS = {
    "only length differs": Scenario(length=(4, 16)),
    "only the authors differ": Scenario(authors=(15, 15), posts=20, likeness=0.2),
    "only the authors differ, 4 against 40": Scenario(authors=(4, 40), posts=10, likeness=0.2),
    "nothing differs among five groups": Scenario((80, 60, 30, 10, 5), (9,) * 5, (1,) * 5, (0.6,) * 5),
    "only the model's recall differs, uncorrected": Scenario(recall=(0.4, 0.8)),
    "only the model's recall differs, corrected": Scenario(recall=(0.4, 0.8), sample=100),
    "planted: twice the share": Scenario(gain=(1, 2)),
    "planted: twice the share, in the longer texts": Scenario(length=(4, 16), gain=(1, 2)),
    "planted: twice the share, corrected": Scenario(gain=(1, 2), sample=100),
}


def findings(scenario: Scenario, corpora: int) -> dict[float, float]:
    """For each share, how often p is under 0.05."""
    groups = np.repeat(np.arange(len(scenario.authors)), scenario.authors)
    length, gain, recall = (np.array(values)[groups] for values in (scenario.length, scenario.gain, scenario.recall))
    truth, found = dict(_labels()), defaultdict(list)
    for seed in range(corpora):
        simulation = Simulation(np.random.default_rng(seed), len(groups), scenario.posts, length)
        for name, share in truth.items():
            simulation.add_label(name, share * gain, recall, scenario.likeness)
        predictions, corpus = simulation.predictions(group=groups), CountedCorpus(["group"], None)
        if scenario.sample:
            sample = simulation.labelled(predictions, SamplePlan(scenario.sample, seed=seed))
            study = Study.with_sample(predictions, corpus, sample)
        else:
            study = Study.of(predictions, corpus)
        for name, p in {row["measure"]: row["p"] for row in comparison_rows(study, Comparison("group"))}.items():
            found[truth[name]].append(p < 0.05)
    return {share: float(np.mean(found[share])) for share in SHARES}


def forum(data: Path, samples: int = 200, size: int = 60) -> pd.DataFrame:
    """Random samples of forum/dev, whose labels for all of its posts stand for the truth."""
    gold = read_corpus(data / "forum" / "dev.jsonl")
    predictions = list(predicted_afresh(gold, AnnotatorSettings()))
    truth = {row["label"]: row["sentence_share"] for row in share_rows(gold)}
    results = []
    for seed in range(samples):
        sample = random.Random(seed).sample(gold, size)
        corrected = Shares().rows(Study.with_sample(predictions, CountedCorpus((), None), sample))
        uncorrected = [
            row | {end: row[f"uncorrected_{end}"] for end in ("sentence_low", "sentence_high")} for row in corrected
        ]
        for kind, rows in (
            ("corrected", corrected),
            ("sample alone", share_rows(sample)),
            ("uncorrected", uncorrected),
        ):
            for row in rows:
                low, high, share = row["sentence_low"], row["sentence_high"], truth.get(row["label"], 0)
                if share >= SHARES[0]:
                    results.append(
                        {"kind": kind, "label": row["label"], "width": high - low, "holds": low <= share <= high}
                    )
    return pd.DataFrame(results).pivot_table(["width", "holds"], "label", "kind", margins=True)


def real_nulls(data: Path, draws: int = 40) -> dict[str, float]:
    """How often p is under 0.05 between groups of real posts that were formed by length, or by author, alone."""
    pipeline, style = AnnotatorSettings("fast"), StyleCounter.of("en")
    found, posts = defaultdict(list), "forum/posts.jsonl"
    for name, file in (("sentences", posts), ("words", posts), ("author", "cssrs/posts.csv")):
        study = Study.of(predicted_afresh(read_corpus(data / file), pipeline), CountedCorpus((), None, style))
        corpus, chance = study.corpus, np.random.default_rng(0)
        for _ in range(draws):
            if name == "author":
                groups = (chance.random(len(corpus)) < 0.5)[corpus.authors]
            else:
                groups = chance.random(len(corpus)) < pd.Series(getattr(corpus, name)).rank(pct=True)
            for details, group in zip(corpus.details, groups, strict=True):
                details["group"] = str(group)
            for row in comparison_rows(study, Comparison("group")):
                found[f"{name}, {row['kind']}s"].append(row["p"] < 0.05)
    return {name: float(np.mean(results)) for name, results in found.items()}


if __name__ == "__main__":
    data = next((Path(argument) for argument in sys.argv[1:] if Path(argument).is_dir()), None)
    parts = {"coverage", "comparisons", "forum"}.intersection(sys.argv) or {"coverage", "comparisons", "forum"}
    pd.set_option("display.width", 200, "display.max_columns", 20, "display.precision", 3)
    if "coverage" in parts:
        print(coverage(corpora=250), flush=True)
    if "comparisons" in parts:
        print(pd.DataFrame({name: findings(scenario, corpora=125) for name, scenario in SCENARIOS.items()}).T)
    if "forum" in parts and data:
        print(forum(data), real_nulls(data), sep="\n")
