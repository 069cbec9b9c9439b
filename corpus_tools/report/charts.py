"""The report's charts. They hold labels and counts, and nothing of any one note."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from spacy_suicide_sent.schemes import Scheme

from ..corpus.records import Record
from ..figures.heat_maps import HeatMap, draw_heat_map
from ..figures.inline import inline_svg
from ..figures.intervals import draw_shares
from ..figures.saving import new_figure
from ..formats.base import Fields
from ..statistics.shares import share_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PARTS = ("first fifth", "second", "third", "fourth", "last fifth")
MOST_LABELS = 25  # The squares of more would be too small to read.


@dataclass(frozen=True)
class Chart:
    """`description` is for screen readers and captions. `rows` are the drawn figures, with shares in per cent."""

    name: str
    title: str
    description: str
    svg: str
    rows: list[Fields]

    @classmethod
    def drawn(
        cls, name: str, title: str, description: str, rows: list[Fields], draw: Callable[[Figure], None]
    ) -> Chart:
        with new_figure() as figure:
            draw(figure)
            return cls(name, title, description, inline_svg(figure, f"chart-{name}", title, description), rows)


@dataclass
class SentenceCounts:
    """Of the sentences that are labelled and English. `part_sizes` is keyed by the labels that a note covers."""

    sentences: int = 0
    frequency: Counter[str] = field(default_factory=Counter)
    together: Counter[tuple[str, ...]] = field(default_factory=Counter)
    part_sizes: dict[tuple[str, ...] | None, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    by_part: Counter[tuple[str, int]] = field(default_factory=Counter)

    @classmethod
    def of(cls, records: Iterable[Record]) -> SentenceCounts:
        counts = cls()
        for record in records:
            counts.add(record)
        return counts

    def add(self, record: Record) -> None:
        covers = None if record.is_prediction or record.covers is None else tuple(record.covers)
        english = [sentence.labels for sentence in record.sentences if not sentence.not_english]
        for number, given in enumerate(english):
            if given is None:
                continue
            part = int((number + 0.5) / len(english) * len(PARTS))
            self.sentences += 1
            self.part_sizes[covers][part] += 1
            if labels := [label for label in given if covers is None or label in covers]:
                self.frequency.update(labels)
                self.together.update(permutations(labels, 2))
                self.by_part.update((label, part) for label in labels)

    @property
    def labels(self) -> list[str]:
        """Those that occur, the commonest first."""
        return sorted(self.frequency, key=lambda label: (-self.frequency[label], label))

    def shares_by_part(self, label: str) -> list[float | None]:
        counted = [sizes for covers, sizes in self.part_sizes.items() if covers is None or label in covers]
        totals = [sum(sizes[part] for sizes in counted) for part in range(len(PARTS))]
        return [self.by_part[label, part] / total if total else None for part, total in enumerate(totals)]


def _per_cent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)


def _shares_chart(records: Sequence[Record], counts: SentenceCounts, scheme: Scheme) -> Chart:
    shares = sorted(share_rows(records, (), None), key=lambda row: -(row["sentence_share"] or 0))
    rows = [
        {"label": row["label"], "sentences": row["sentences_with_label"]}
        | {f"{part} (%)": _per_cent(row[f"sentence_{part}"]) for part in ("share", "low", "high")}
        for row in shares
    ]
    description = (
        f"The share of the {counts.sentences:,} sentence{'s' * (counts.sentences != 1)} with each label, "
        "and its 95% confidence interval."
    )
    if counts.frequency:
        description += f" The commonest is {rows[0]['label']}, at {rows[0]['share (%)']:.1f}%."
    draw = partial(draw_shares, rows=shares, colour_of=scheme.colour_of)
    return Chart.drawn("shares", "How common each label is", description, rows, draw)


def _rows_of(table: HeatMap, heading: str) -> list[Fields]:
    headings = [heading.format(column) for column in table.columns]
    return [
        {"label": label, **dict(zip(headings, values, strict=True))}
        for label, values in zip(table.rows, table.values, strict=True)
    ]


def _left_out(counts: SentenceCounts) -> str:
    return f" Only the {MOST_LABELS} commonest labels are shown." if len(counts.frequency) > MOST_LABELS else ""


def _together_chart(counts: SentenceCounts) -> Chart:
    labels = counts.labels[:MOST_LABELS]
    values = [[None if one == other else counts.together[one, other] for other in labels] for one in labels]
    description = "The number of sentences that have both labels, for each pair."
    for (one, other), count in counts.together.most_common(1):
        description += f" The commonest pair is {one} and {other}, with {count:,}."
    table = HeatMap(labels, labels, values, "Sentences with both labels", "{:.0f}")
    return Chart.drawn(
        "together",
        "Labels that occur together",
        description + _left_out(counts),
        _rows_of(table, "with {}"),
        partial(draw_heat_map, table=table),
    )


def _position_chart(counts: SentenceCounts) -> Chart:
    labels = counts.labels[:MOST_LABELS]
    values = [list(map(_per_cent, counts.shares_by_part(label))) for label in labels]
    description = (
        "The share of the sentences in each fifth of a note that have each label, all on one scale. "
        "A sentence counts where its middle falls, so a note of one sentence counts in the third."
    )
    table = HeatMap(labels, PARTS, values, "Sentences in that part of a note with the label (%)", "{:.1f}")
    return Chart.drawn(
        "position",
        "Position in the note",
        description + _left_out(counts),
        _rows_of(table, "{} (%)"),
        partial(draw_heat_map, table=table),
    )


def charts(records: Iterable[Record], scheme: Scheme) -> list[Chart]:
    """Of the predicted labels, or of the gold ones if there is no prediction. One with nothing to show is left out."""
    records = list(records)
    records = [record for record in records if record.is_prediction] or records
    counts = SentenceCounts.of(records)
    has_scores = any(record.sentences and record.sentences[0].scores for record in records)
    found = [_shares_chart(records, counts, scheme)] if counts.frequency or (counts.sentences and has_scores) else []
    found += [_together_chart(counts)] if len(counts.frequency) > 1 else []
    return found + ([_position_chart(counts)] if counts.frequency else [])
