"""Scores as rows, for the terminal or a spreadsheet."""

from typing import Any

from ..formats.base import Fields
from .scores import Density, Scores

MICRO, MACRO = "overall (micro)", "overall (macro)"
ALL = "(all)"
_COUNTS, _RATES = ("tp", "fn", "fp"), ("precision", "recall", "f1")
_OF_THE_UNSEEN = ("gold", *_RATES, "f1_low", "f1_high")


def bounds(name: str, interval: list[float] | None) -> Fields:
    return dict(zip((f"{name}_low", f"{name}_high"), interval or (None, None), strict=True))


def score_rows(summary: dict[str, Any]) -> list[Fields]:
    def row(label: str, score: Fields) -> Fields:
        gold = score["tp"] + score["fn"] if "tp" in score else None
        row = {"label": label, "gold": gold, **{key: score.get(key) for key in _COUNTS + _RATES}}
        for rate in ("f1", "precision", "recall"):
            row |= bounds(rate, score.get(f"{rate}_interval"))
        return row

    return [
        *(row(label, score) for label, score in summary["labels"].items()),
        row(MICRO, summary["overall"]),
        row(MACRO, {"f1": summary["macro_f1"], "f1_interval": summary["macro_f1_interval"]}),
    ]


def _full_rows(summary: dict[str, Any]) -> list[Fields]:
    """With what was scored, and the figures for unseen documents beside those for all."""
    scored = {key: summary[key] for key in ("sentences", "documents", "clustered_by", "weighted", "seen_documents")}
    rows = [row | scored for row in score_rows(summary)]
    if "unseen" in summary:
        unseen = {row["label"]: row for row in score_rows(summary["unseen"])} if summary["unseen"] else {}
        for row in rows:
            row |= {f"unseen_{key}": unseen.get(row["label"], {}).get(key) for key in _OF_THE_UNSEEN}
    return rows


def group_heading(column: str) -> str:
    """A user's column keeps its name, unless one of ours has it."""
    is_ours = column in ("system", "label", "gold", "sentences", "documents", "weighted", "p", *_COUNTS, *_RATES)
    return f"by_{column}" if is_ours else column


def table_rows(summaries: dict[str, Fields], differences: dict[str, Fields]) -> list[Fields]:
    """For each system its rows for all the documents, and then those for each group."""
    table = []
    for name, summary in summaries.items():
        groups = summary.get("groups", [])
        whole = dict.fromkeys(groups[0]["group"] if groups else (), ALL)
        for part in (summary, *groups):
            headings = {group_heading(column): value for column, value in part.get("group", whole).items()}
            for row in _full_rows(part):
                if differences:
                    found = differences.get(name, {}) if part is summary and row["label"] == MICRO else {}
                    row["difference"] = found.get("micro_f1_difference")
                    row |= bounds("difference", found.get("interval")) | {"p": found.get("p_value")}
                table.append({"system": name, **headings, **row})
    return table


def paper_tables(systems: dict[str, Scores]) -> dict[str, list[Fields]]:
    """Tables 2 to 4 of Sohn et al. (2012): the systems side by side, the most frequent label first."""
    summaries = {name: scores.summary() for name, scores in systems.items()}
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
    densities = {"gold": sum((record.gold for record in first.records), Density())}
    densities |= {name: sum((one.predicted for one in scores.records), Density()) for name, scores in systems.items()}
    return {
        "Table 2. Result statistics": side_by_side(_COUNTS, 0),
        "Table 3. Evaluation results": side_by_side(_RATES, 0.0),
        "Table 4. Emotion statistics": [
            {
                "system": name,
                "Emot": density.labels,
                "Esent": density.sentences_with_labels,
                "Emot/Esent": density.labels / density.sentences_with_labels if density.labels else None,
                "Emot/Tsent": density.labels / first.sentences,
            }
            for name, density in densities.items()
        ],
    }
