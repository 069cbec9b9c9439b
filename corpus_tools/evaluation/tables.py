"""Scores as rows, for the terminal or a spreadsheet."""

from typing import Any

from ..formats.base import Fields
from .scores import Scores

MICRO, MACRO = "overall (micro)", "overall (macro)"
_COUNTS, _RATES = ("tp", "fn", "fp"), ("precision", "recall", "f1")


def score_rows(summary: dict[str, Any]) -> list[Fields]:
    def row(label: str, score: Fields, interval: list[float] | None) -> Fields:
        gold = score["tp"] + score["fn"] if "tp" in score else None
        low, high = interval or (None, None)
        figures = {key: score.get(key) for key in _COUNTS + _RATES}
        return {"label": label, "gold": gold, **figures, "f1_low": low, "f1_high": high}

    return [
        *(row(label, score, score["f1_interval"]) for label, score in summary["labels"].items()),
        row(MICRO, summary["overall"], summary["micro_f1_interval"]),
        row(MACRO, {"f1": summary["macro_f1"]}, summary["macro_f1_interval"]),
    ]


def paper_tables(systems: dict[str, Scores]) -> dict[str, list[Fields]]:
    """Tables 2 to 4 of Sohn et al. (2012): the systems side by side, the most frequent label first."""
    summaries = {name: scores.total.summary() for name, scores in systems.items()}
    results = {name: {**summary["labels"], MICRO: summary["overall"]} for name, summary in summaries.items()}
    gold = {label: score["tp"] + score["fn"] for scores in results.values() for label, score in scores.items()}
    order = sorted(gold, key=lambda label: (label == MICRO, -gold[label], label))

    def side_by_side(keys: tuple[str, ...], nothing: float) -> list[Fields]:
        return [
            {"label": f"{label} ({gold[label]})"}
            | {f"{name} {key}": results[name].get(label, {}).get(key, nothing) for name in results for key in keys}
            for label in order
        ]

    first = next(iter(systems.values()))
    densities = {"gold": first.gold} | {name: scores.predicted for name, scores in systems.items()}
    return {
        "Table 2. Result statistics": side_by_side(_COUNTS, 0),
        "Table 3. Evaluation results": side_by_side(_RATES, 0.0),
        "Table 4. Emotion statistics": [
            {
                "system": name,
                "Emot": density.labels,
                "Esent": density.sentences_with_labels,
                "Emot/Esent": density.labels / density.sentences_with_labels if density.labels else None,
                "Emot/Tsent": density.labels / first.total.sentences,
            }
            for name, density in densities.items()
        ],
    }
