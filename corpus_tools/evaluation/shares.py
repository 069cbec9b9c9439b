"""The share of sentences and of documents that have each label, by any column, with intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.stats import t as student

from spacy_suicide_sent.arrays import Array

from ..corpus.records import Record
from ..formats.base import Fields


def clustered_share(hits: Array, totals: Array) -> tuple[float | None, float | None, float | None]:
    """A share and its 95% Wilson interval, on a sample shrunk by how alike each cluster's members are."""
    size, clusters = totals.sum(), len(totals)
    if not size:
        return None, None, None
    share = float(hits.sum() / size)
    if clusters < 2:
        return share, None, None
    variance = clusters / (clusters - 1) * ((hits - share * totals) ** 2).sum() / size**2
    # Where no cluster differs from another, the data say nothing of how alike members are: assume the worst.
    size = min(size, share * (1 - share) / variance) if variance > 1e-15 else clusters
    z = student.ppf(0.975, clusters - 1)
    centre, spread = share + z**2 / (2 * size), z * np.sqrt(share * (1 - share) / size + z**2 / (4 * size**2))
    low, high = np.clip((centre + np.array([-spread, spread])) / (1 + z**2 / size), 0, 1).tolist()
    return share, low, high


@dataclass(slots=True)
class _Document:
    cluster: str
    covers: list[str] | None
    sentences: int = 0
    labels: Counter[str] = field(default_factory=Counter)


def share_rows(records: Iterable[Record], by: Sequence[str], group_by: str | None) -> Iterator[Fields]:
    """A row for each label in each combination of the columns `by`. Text that is not English is left out."""
    cells: dict[tuple[str, ...], dict[str, _Document]] = defaultdict(dict)
    left_out: Counter[tuple[str, ...]] = Counter()
    labels: set[str] = set()
    for record in records:
        cell = tuple("" if (value := record.value(column)) is None else str(value).strip() for column in by)
        documents = cells[cell]
        given = [found for found in record.labels if found is not None]
        if record.fields.get("not_english"):
            left_out[cell] += 1
        elif given:
            covers = None if record.is_prediction else record.covers
            document = documents.setdefault(record.group(None), _Document(record.group(group_by), covers))
            document.sentences += len(given)
            document.labels.update(label for found in given for label in found)
            labels.update(document.labels, record.sentences[0].get("scores") or ())

    for cell, documents in sorted(cells.items()):
        for label in sorted(labels):
            counted = [one for one in documents.values() if one.covers is None or label in one.covers]
            cluster = np.unique([one.cluster for one in counted], return_inverse=True)[1]
            hits = np.array([one.labels[label] for one in counted])
            units = {
                "sentence": (hits, np.array([one.sentences for one in counted])),
                "document": (hits > 0, np.ones(len(hits))),
            }
            row: Fields = {f"by_{name}" if name == "label" else name: v for name, v in zip(by, cell, strict=True)}
            row["label"] = label
            for unit, (found, total) in units.items():
                figures = clustered_share(np.bincount(cluster, found), np.bincount(cluster, total))
                share, low, high = (figure and round(figure, 4) for figure in figures)
                row |= {f"{unit}s": int(total.sum()), f"{unit}s_with_label": int(found.sum())}
                row |= {f"{unit}_share": share, f"{unit}_low": low, f"{unit}_high": high}
            yield row | {"not_english": left_out[cell]}
