"""Keeps an author's documents on one side of a split. A model that has met the author looks better than it is."""

from collections.abc import Sequence

from ..corpus.files import Warn
from ..corpus.records import Record
from ..statistics.clusters import FEWEST_CLUSTERS, cluster_column, cluster_of


def column_to_split_by(
    records: Sequence[Record], group_by: str | None, warn: Warn, fewest: int = FEWEST_CLUSTERS
) -> str | None:
    """The column that the user named, or else that of the authors, if some wrote several documents."""
    columns = {cluster_column(record, group_by) for record in records}
    if group_by or len(columns) != 1 or (column := columns.pop()) is None:
        return group_by
    authors = len({cluster_of(record, column) for record in records})
    if authors == len({record.group(None) for record in records}):
        return None
    if authors < fewest:
        warn(f'"{column}" has too few authors ({authors}) to split by, so the figures may not hold for other authors')
        return None
    return column
