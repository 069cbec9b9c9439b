"""The figures behind the report's charts."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import permutations

from ..corpus.records import Record

PARTS = ("first fifth", "second", "third", "fourth", "last fifth")


@dataclass
class Charts:
    """Counts of sentences. Text that is not English is in none of them."""

    sentences: int = 0
    frequency: Counter[str] = field(default_factory=Counter)
    together: Counter[tuple[str, str]] = field(default_factory=Counter)
    part_sizes: Counter[int] = field(default_factory=Counter)
    by_part: Counter[tuple[str, int]] = field(default_factory=Counter)

    @classmethod
    def of(cls, records: list[Record]) -> "Charts":
        charts = cls()
        for record in records:
            labels = [sentence.labels for sentence in record.sentences if not sentence.not_english]
            for number, given in enumerate(found or [] for found in labels):
                part = int((number + 0.5) / len(labels) * len(PARTS))
                charts.sentences += 1
                charts.part_sizes[part] += 1
                charts.frequency.update(given)
                charts.together.update(permutations(given, 2))  # type: ignore[arg-type]
                charts.by_part.update((label, part) for label in given)
        return charts

    @property
    def labels(self) -> list[str]:
        return [label for label, _ in self.frequency.most_common()]

    def shares_by_part(self, label: str) -> list[float | None]:
        sizes = [self.part_sizes[part] for part in range(len(PARTS))]
        return [self.by_part[label, part] / size if size else None for part, size in enumerate(sizes)]
