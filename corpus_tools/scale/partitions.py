"""A run from Parquet to Parquet, a part at a time, that can be stopped and resumed."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from math import ceil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
from pyarrow.parquet import ParquetWriter, read_table

from spacy_suicide_sent import __version__
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.output import SCRATCH_PREFIX, refuse_full_folder, staged

from ..annotation.cache import annotator_for
from ..annotation.frames import Labeller, layout_of
from ..annotation.processes import freeze_what_is_loaded
from ..annotation.settings import AnnotatorSettings
from ..corpus.drafts import cleared_if_killed
from ..corpus.files import FINISHED, MANIFEST, files_of, format_of
from ..formats.base import ReadOptions

_ROWS_AT_ONCE = 2000
# pandas writes a million rows as one group, so groups are cut up. Each part has to decode the rows before its own.
_MOST_PARTS_OF_A_GROUP = 64


@dataclass(frozen=True)
class Partition:
    """Some `rows` of one row group. The group's rows without an id are numbered from `first_row`, after `name`."""

    group: ds.ParquetFileFragment
    rows: range
    schema: pa.Schema
    name: str
    first_row: int
    target: Path

    def _batches(self) -> Iterator[pa.RecordBatch]:
        start = 0
        for batch in self.group.to_batches(self.schema, batch_size=_ROWS_AT_ONCE, use_threads=False):
            own = range(max(start, self.rows.start), min(start + len(batch), self.rows.stop))
            if own:
                numbered = pa.array([f"{self.name}-{self.first_row + row}" for row in own])
                rows = batch.slice(own.start - start, len(own))
                yield rows if "id" in self.schema.names else rows.append_column("id", numbered)
            if (start := start + len(batch)) >= self.rows.stop:
                return

    def write(self, labeller: Labeller, fingerprint: str) -> None:
        """The target appears whole, so one that exists is done."""
        labeller.pipeline.refuse_other_files(fingerprint)
        annotator_for(labeller.pipeline).warm_up()
        freeze_what_is_loaded()
        types = {"id": pa.string()} | dict(zip(self.schema.names, self.schema.types, strict=True))
        schema = pa.schema([*((new, types[name]) for name, new in labeller.passed_on.items()), *labeller.results])
        with staged(self.target) as draft, cleared_if_killed(draft), ParquetWriter(draft, schema) as writer:
            for batch in self._batches():
                results, input_rows = labeller.label(batch.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True))
                kept = [batch[name].take(input_rows) for name in labeller.passed_on]
                writer.write_table(pa.table([*kept, *results.columns], schema=schema))


def _parts(size: int) -> list[range]:
    """An empty group has one too, so that the output has its columns."""
    step = max(_ROWS_AT_ONCE, ceil(size / _MOST_PARTS_OF_A_GROUP))
    return [range(start, min(start + step, size)) for start in range(0, size or 1, step)]


@dataclass(frozen=True)
class FlaggedRow:
    """A row of the output that has an error, or else is not English."""

    place: str
    error: str | None


class PartitionedRun:
    def __init__(
        self, inputs: Sequence[Path], output: Path, pipeline: AnnotatorSettings, options: ReadOptions, rows: str | None
    ) -> None:
        files = {str(path.resolve()): name for path, name in files_of(inputs, options)}
        if other := next((path for path in files if (options.format or format_of(Path(path))) != "parquet"), None):
            raise InputError(f"{other}: a cluster reads Parquet only; use convert first")
        self._output = output.resolve()
        try:
            dataset = ds.dataset(list(files), partitioning="hive")
            fragments = list(dataset.get_fragments())
            schemas = [dataset.schema, *(fragment.physical_schema for fragment in fragments)]
            schema = pa.unify_schemas(schemas, promote_options="permissive").remove_metadata()
        except pa.ArrowException:
            raise InputError(f"{inputs[0]}: a Parquet file is damaged, or its columns clash with another's") from None

        self.partitions: list[Partition] = []
        for fragment in fragments:
            row = 1
            for group in fragment.split_by_row_group():
                size = group.row_groups[0].num_rows
                for part in _parts(size):
                    target = self._output / f"part-{len(self.partitions):06}.parquet"
                    self.partitions.append(Partition(group, part, schema, files[fragment.path], row, target))
                row += size
        has_id = layout_of(schema.names, options.text_column).id
        columns = tuple(schema.names if has_id else ["id", *schema.names])
        self.labeller = Labeller(pipeline.portable(), columns, options.text_column, rows or "sentence")
        self.fingerprint = pipeline.fingerprint
        sizes = {path: [Path(path).stat().st_size, Path(path).stat().st_mtime_ns] for path in files}
        self._manifest = json.dumps(
            {
                "version": __version__,
                "model": self.fingerprint,
                "settings": asdict(self.labeller),
                "inputs": sizes,
                "parts": len(self.partitions),
            },
            indent=1,
        )

    def start(self) -> list[Partition]:
        """The partitions still to do."""
        manifest = self._output / MANIFEST
        if not manifest.is_file():
            refuse_full_folder(self._output)
            with staged(manifest) as draft:
                draft.write_text(self._manifest, encoding="utf-8")
        elif manifest.read_text(encoding="utf-8") != self._manifest:
            raise InputError(f"{self._output} holds a run with other input, settings or model; choose a new folder")
        self.clear_drafts()
        return [partition for partition in self.partitions if not partition.target.exists()]

    def clear_drafts(self) -> None:
        """A worker that is stopped halfway leaves its draft, which holds text."""
        for draft in self._output.glob(f"{SCRATCH_PREFIX}*"):
            shutil.rmtree(draft, ignore_errors=True)

    def finish(self) -> None:
        (self._output / FINISHED).touch()

    def flagged_rows(self) -> Iterator[FlaggedRow]:
        for partition in self.partitions:
            flags = read_table(partition.target, columns=["error", "not_english"]).to_pandas()
            errors = flags["error"][flags["error"].notna() | flags["not_english"].eq(True)]
            for index, error in errors.items():
                yield FlaggedRow(f"{partition.target}:{index + 1}", None if pd.isna(error) else error)
