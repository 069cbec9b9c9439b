"""Shows the scores of `evaluate` and `crossval`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from .streams import print_json
from .terminal import print_table, printable

if TYPE_CHECKING:
    from ..evaluation.validation import Validation
    from ..formats.base import Fields

_SHOWN = ("label", "gold", "tp", "fn", "fp", "precision", "recall", "f1", "f1_low", "f1_high")


def _print_labels(name: str, summary: Fields) -> None:
    from ..evaluation.tables import score_rows

    title = f"{name}: {summary['sentences']:,} sentences"
    if summary["micro_f1_interval"]:
        title += f", with 95% intervals by {summary['clustered_by'] or 'document'}"
    if summary["weighted"]:
        title += "; all but the counts are weighted for how the sample was drawn"
    print_table(({column: row[column] for column in _SHOWN} for row in score_rows(summary)), title)


def _group_row(group: Fields, summary: Fields) -> Fields:
    from ..evaluation.tables import bounds, group_heading

    overall = summary["overall"]
    return {
        **{group_heading(column): value for column, value in group.items()},
        **{key: summary[key] for key in ("documents", "sentences")},
        "gold": overall["tp"] + overall["fn"],
        **{key: overall[key] for key in ("precision", "recall", "f1")},
        **bounds("f1", overall["f1_interval"]),
    }


def _print_system(name: str, summary: Fields) -> None:
    groups = summary.get("groups", [])
    _print_labels(name, summary)
    if groups:
        print_table((_group_row(one["group"], one) for one in groups), f"{name}: all labels together, by group")
    if (seen := summary["seen_documents"]) is not None:
        print(f"{seen:,} of these {summary['documents']:,} documents were in the shipped models' training text.\n")
    if unseen := summary.get("unseen"):
        name += f" on the {unseen['documents']:,} unseen documents"
        _print_labels(name, unseen)
        if groups:
            print_table(
                (_group_row(one["group"], one["unseen"]) for one in groups if one["unseen"]), f"{name}, by group"
            )


def _print_difference(systems: str, found: Fields) -> None:
    interval = " (95% interval {:+.3f} to {:+.3f})".format(*found["interval"]) if found["interval"] else ""
    print(printable(f"{systems}: micro-F1 {found['micro_f1_difference']:+.3f}{interval}, p = {found['p_value']:.3f}"))


def show_scores(
    validation: Validation, seed: int, as_json: bool, paper: bool = False, output: Path | None = None
) -> None:
    from ..corpus.files import write_sheet
    from ..evaluation.tables import paper_tables, table_rows

    summaries, differences = validation.summaries(seed), validation.differences(seed)
    first = next(iter(summaries))
    if output:
        write_sheet(table_rows(summaries, differences), output)
    if as_json:
        return print_json({"systems": summaries, "differences": differences} if differences else summaries[first])
    if paper:
        for title, rows in paper_tables(validation.systems).items():
            print_table(rows, title)
        if summaries[first]["weighted"]:
            print("Table 3 is weighted for how the sample was drawn, and the others are not.")
    for name, summary in summaries.items():
        if not paper or validation.groups or summary.get("unseen"):
            _print_system(name, summary)
    for name, found in differences.items():
        _print_difference(f"{name} less {first}", found)
        if "unseen" in found:
            _print_difference(f"{name} less {first} on the unseen documents", found["unseen"])
