"""Clusters: the documents that are not independent of each other, such as one author's."""

from spacy_suicide_sent.errors import InputError

from ..corpus.post_details import AUTHOR_COLUMNS, NOBODY, author_key, usual_column
from ..corpus.records import Record
from ..formats.columns import cell_text

FEWEST_CLUSTERS = 5
NAMED = "\n"  # Begins the name of a cluster that is not a lone document, which is named after its file.


def cluster_column(record: Record, group_by: str | None) -> str | None:
    """The column that the user named, or else the corpus's column of authors, if it has one."""
    return group_by or usual_column(record, AUTHOR_COLUMNS)


def cluster_of(record: Record, group_by: str | None) -> str:
    """A document of nobody, such as a deleted account's, is a cluster by itself.

    Names that differ only in case or form are one cluster, since to join two people only widens an interval.
    """
    column = cluster_column(record, group_by)
    name = cell_text(record.value(column)).strip() if column else ""
    return NAMED + author_key(name) if name and name not in NOBODY else record.group(None)


def refuse_few_clusters(count: int, column: str) -> None:
    if count < FEWEST_CLUSTERS:
        raise InputError(
            f'"{column}" makes only {count} cluster(s), and an interval needs at least {FEWEST_CLUSTERS}; '
            "--group-by is for a column such as the author, and --by gives figures for each group"
        )
