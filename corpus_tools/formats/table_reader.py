"""Records from a table with a row per document or per sentence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

from . import label_studio, reddit
from .base import Fields, Item, Source
from .columns import text_columns
from .extra_rows import data_rows
from .headers import is_a_row_of_data
from .label_studio_tasks import is_flat_export
from .layout import SAMPLE_ROWS, Layout, LayoutFinder
from .row_order import RowOrder
from .row_records import RecordMaker
from .sheets import NoHeaderError, Row, Table, read_table

_SMALL_FILE = 10_000_000  # Bytes of CSV. All of its rows are checked for order before any is used.
_IN_MEMORY = "rows"

_Rows = Iterable[Row | InputError]


@dataclass
class _Ordered:
    """`is_whole` says that no document's rows are scattered, so that two with one id are two documents."""

    rows: _Rows
    is_whole: bool


def _can_stream(top: list[Row], order: RowOrder, source: Source, kind: str) -> bool:
    """Whether each document's rows lie together. Where the first rows leave that in doubt, a first pass settles it."""
    is_in_order = order.is_in_order(top)
    # A table that was sorted by its sentence numbers also starts with a run of first sentences.
    if not source.path.is_file() or (is_in_order and any(map(order.continues, top, top[1:]))):
        return is_in_order
    rows = _table(kind, replace(source, warn=str)).rows
    return not order.is_scattered(row for row in rows if isinstance(row, Row))


def _ordered(top: list[Row | InputError], table: Table, order: RowOrder, source: Source, kind: str) -> _Ordered:
    if "sentence_number" not in table.names:
        return _Ordered(chain(top, table.rows), is_whole=False)
    is_small = (
        kind in ("xlsx", _IN_MEMORY) or len(top) < SAMPLE_ROWS or (kind != "parquet" and source.is_under(_SMALL_FILE))
    )
    if not is_small and _can_stream([row for row in top if isinstance(row, Row)], order, source, kind):
        return _Ordered(chain(top, table.rows), is_whole=True)
    seen = [*top, *table.rows]
    good = [row for row in seen if isinstance(row, Row)]
    if order.is_in_order(good):
        return _Ordered(seen, is_whole=True)
    if restored := order.restored(good):
        return _Ordered([*(row for row in seen if isinstance(row, InputError)), *restored], is_whole=True)
    if "spacing" in table.names and "document_number" not in table.names and order.has_twins(good):
        raise InputError(f"{source}: documents share an id and their rows were moved; give the table unsorted")
    return _Ordered(seen, is_whole=False)


def _documents(rows: _Rows, order: RowOrder | None) -> Iterator[list[Row] | InputError]:
    document: list[Row] = []
    for row in rows:
        if isinstance(row, InputError):
            yield row
            continue
        if document and not (order and order.continues(document[-1], row)):
            yield document
            document = []
        document.append(row)
    if document:
        yield document


def _mention_flags(layout: Layout, names: list[str], source: Source) -> None:
    options = source.options
    own = [name for name in layout.flags if clean_label(name) not in options.scheme.names]
    if own and not options.labels_column:
        source.warn(f"{source}: took the 0/1 columns {', '.join(own)} for labels; to choose, list --labels-column A,B")
    known = [name for name in names if clean_label(name) in options.scheme.names]
    if known and not (layout.labels or layout.flags or layout.predicted or options.for_labelling):
        source.warn(f"{source}: took no labels from the columns {', '.join(known)}, which hold more than 0 and 1")


def _records(table: Table, source: Source, kind: str) -> Iterator[Item]:
    """Documents without an id are numbered, after the file's name."""
    top = list(islice(table.rows, SAMPLE_ROWS))
    sample = [row.cells for row in top if isinstance(row, Row)]
    if not source.options.text_column and is_a_row_of_data(table.names, sample):
        raise InputError(
            f"{source}: the first row reads as data rather than a header; add a header that names the column "
            '"text", or if this is one, name the column with --text-column'
        )
    if not sample and len(top) < SAMPLE_ROWS:
        yield from (row for row in top if isinstance(row, InputError))
        return
    layout = LayoutFinder(table.names, sample, source.options, str(source)).layout()
    _mention_flags(layout, table.names, source)
    if layout.may_hold_posts and not layout.post_columns.title and any(map(reddit.has_title, sample)):
        reddit.mention_title(source)
    order = RowOrder(layout.id) if layout.by_sentence and layout.id else None
    ordered = _ordered(top, table, order, source, kind) if order else _Ordered(chain(top, table.rows), True)
    rows = order.check_ids(ordered.rows) if order and not layout.may_hold_posts else ordered.rows
    maker, number = RecordMaker(layout, table.names, source.options, table.has_crlf), 0
    for document in _documents(rows, order):
        if isinstance(document, InputError):
            yield document
            continue
        name = order.document(document[0]) if order and not ordered.is_whole else None
        number += 1
        try:
            record = maker.record(document, f"{source.name}-{number}")
        except InputError as error:
            yield error
        else:
            record.part_of = f"{source} {name}" if name else None
            yield record


def read_cells(rows: list[Fields], source: Source) -> Iterator[Item]:
    """From rows that are already in memory, as a data frame's are."""
    numbered = (Row(f"{source}, row {number}", cells) for number, cells in enumerate(rows, 1))
    return _records(Table(list(rows[0]) if rows else [], numbered, has_crlf=False), source, _IN_MEMORY)


def _table(kind: str, source: Source) -> Table:
    named = source.options.text_column
    try:
        table = read_table(source, kind, lambda names: bool(text_columns(names, named)))
    except NoHeaderError:
        if source.is_under(1):
            raise InputError(f"{source}: the file is empty") from None
        raise InputError(
            f'{source}: found no header with a column "{named or "text"}"; name one with --text-column'
        ) from None
    return replace(table, rows=data_rows(table, source))


def read(kind: str, source: Source) -> Iterator[Item]:
    table = _table(kind, source)
    if is_flat_export(table.names):
        return label_studio.read_flat(table.rows, source)
    return _records(table, source, kind)
