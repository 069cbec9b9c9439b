"""Reads and writes corpora in any format. Every command goes through here."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.output import refuse_full_folder, refuse_to_overwrite, staged
from spacy_suicide_sent.schemes import Scheme, shipped_scheme
from spacy_suicide_sent.text.compression import is_compressed, without_compression

from ..formats import notes, table_reader, table_writer
from ..formats.base import STANDARD_INPUT, Fields, Item, ReadOptions, Source, Writer
from ..formats.registry import ENDINGS, FORMATS, WRITTEN_ENDINGS, format_named, format_of, load
from ..formats.spool import NamedRow, write_table
from .drafts import cleared_if_killed
from .records import Record, with_model_key_freed

Warn = Callable[[str], object]

# The marks of a partitioned run that has begun, and of one that has ended.
MANIFEST, FINISHED = "_run.json", "_SUCCESS"
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "icon\r", MANIFEST, FINISHED.lower())
_ADVICE = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "save it as .docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx"),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zip"), "unpack it first"),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".tif", ".tiff"), "transcribe it, or run OCR first"),
}


def _is_stray(path: Path) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return hidden or path.name.lower() in _SYSTEM_FILES or notes.is_about_notes(path)


def _files_in(folder: Path, options: ReadOptions, warn: Warn) -> list[Path]:
    if (folder / MANIFEST).exists() and not (folder / FINISHED).exists():
        raise InputError(f"{folder}: this run was interrupted; repeat its command to finish it")
    found = [file for file in sorted(folder.rglob("*")) if not _is_stray(file.relative_to(folder)) and file.is_file()]
    wanted = [file for file in found if format_of(file) or not file.suffix or options.format]
    if not wanted:
        raise InputError(f"{folder}: no file ending in {', '.join(ENDINGS)} in this folder")
    if len(wanted) < len(found):
        endings = sorted({file.suffix for file in set(found).difference(wanted)})
        warn(f"{folder}: passed over {len(found) - len(wanted)} file(s) ending in {', '.join(endings)}")
    return wanted


def _document_name(path: Path) -> str:
    return without_compression(path).with_suffix("").as_posix()


def files_of(inputs: Sequence[Path], options: ReadOptions, warn: Warn = str) -> list[tuple[Path, str]]:
    """Each file to read, with the name that its documents get."""
    files = []
    for path in inputs or [STANDARD_INPUT]:
        if path == STANDARD_INPUT:
            files.append((path, "stdin"))
        elif path.is_dir():
            files += [(file, _document_name(file.relative_to(path))) for file in _files_in(path, options, warn)]
        elif not path.exists():
            raise InputError(f"{path}: no such file or folder")
        elif not notes.is_about_notes(path):
            files.append((path, _document_name(Path(path.name))))
        elif len(inputs) == 1:
            raise InputError(f"{path}: an annotation file; give its note, or the notes' folder")
    return files


def _format_without_ending(source: Source) -> str:
    """Of a pipe, or of an archive named as Reddit's are."""
    lines, top = replace(source).raw_lines(), []
    for line in lines:
        top.append(line)
        if line.strip():
            break
    source.put_back(chain(top, lines))
    return "jsonl" if "".join(top).lstrip().startswith('{"') else "text"


def _format_of_input(source: Source) -> str:
    path = source.path
    if kind := source.options.format or format_of(path):
        return kind
    ending = (without_compression(path).suffix or path.suffix).lower()
    if path == STANDARD_INPUT or (is_compressed(path) and ending == path.suffix.lower() and ending not in _ADVICE):
        return _format_without_ending(source)
    if ending:
        raise InputError(f"{path}: cannot tell the format from {ending}; {_ADVICE.get(ending, 'name it with --from')}")
    return "text"


def read_file(path: Path, name: str, options: ReadOptions, warn: Warn = str) -> Iterator[Item]:
    source = Source(path, name, options, warn)
    try:
        kind = format_named(_format_of_input(source))
        yield from table_reader.read(kind.name, source) if kind.rows else load(kind.reader)(source)
    except InputError as error:
        yield error
    except OSError as error:
        yield InputError(f"{source}: {error.strerror or 'cannot be read'}")


def read_items(inputs: Sequence[Path], options: ReadOptions, warn: Warn = str) -> Iterator[Item]:
    """Records, and an error in place of each record or file that is bad."""
    files = files_of(inputs, options, warn)
    return (item for path, name in files for item in read_file(path, name, options, warn))


def read_strictly(inputs: Sequence[Path], options: ReadOptions, warn: Warn = str) -> Iterator[Record]:
    """The first bad record raises, because a figure or a model from part of a corpus would mislead."""
    for item in read_items(inputs, options, warn):
        if isinstance(item, InputError):
            raise item
        yield item


def read_corpus(
    *inputs: str | Path, options: ReadOptions | None = None, warn: Warn = warnings.warn, **named: Any
) -> list[Record]:
    """`named` are any of the `ReadOptions`."""
    options = replace(options or ReadOptions(), **named)
    records = list(read_strictly([Path(path) for path in inputs], options, warn))
    if not (options.format or options.for_labelling):
        notes.mention_untagged(records, warn)
    return records


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    """An input folder's own files count as input."""
    refuse_to_overwrite(output, inputs)
    inside = any(path.is_dir() and path.resolve() in output.resolve().parents for path in inputs)
    if inside and (format_of(output) or notes.is_annotation(output) or not output.suffix):
        raise InputError(f"{output} is inside an input folder, where it would be read as input; write it elsewhere")


def writer_for(
    output: Path | None, kind: str | None = None, rows: str | None = None, scheme: Scheme | None = None
) -> Writer:
    """`scheme` gives the labels that a table of documents counts, where a record does not say."""
    by_ending = WRITTEN_ENDINGS.get(output.suffix.lower()) if output else "jsonl"
    if not (name := kind or by_ending):
        raise InputError(f"{output}: end the name in one of {', '.join(WRITTEN_ENDINGS)}, or name a format with --to")
    chosen = format_named(name)
    if not chosen.is_written:
        raise InputError(f"{name} can be read, but not written")
    if rows not in (None, "sentence", "document") or (rows and not chosen.rows):
        raise InputError('--rows is "sentence" or "document", and is for CSV, TSV, xlsx and Parquet output')
    if not output and name != "jsonl":
        raise InputError(f"name the {name} output with -o")
    if chosen.rows:
        return table_writer.writer(name, rows, scheme or shipped_scheme())
    if by_ending == "text" and kind in (None, "i2b2-inline"):
        return notes.ONE_NOTE_WRITER
    writer = load(chosen.writer)
    return writer if isinstance(writer, Writer) else writer(scheme or shipped_scheme())


def write_encoded(encoded: Iterable[Any], output: Path | None, writer: Writer) -> None:
    if output is None:
        sys.stdout.buffer.writelines(encoded)
        return
    if writer.makes_folder:
        refuse_full_folder(output)
    with staged(output) as draft, cleared_if_killed(draft):
        writer.write(encoded, draft)


def write_corpus(
    records: Iterable[Fields | Record],
    output: str | Path,
    kind: str | None = None,
    rows: str | None = None,
    scheme: Scheme | None = None,
) -> None:
    writer = writer_for(Path(output), kind, rows, scheme)
    fields = (record.fields if isinstance(record, Record) else with_model_key_freed(record) for record in records)
    write_encoded(map(writer.encode, fields), Path(output), writer)


def sheet_format(path: Path) -> str:
    endings = {ending: name for ending, name in WRITTEN_ENDINGS.items() if FORMATS[name].rows}
    if path.suffix.lower() not in endings:
        raise InputError(f"{path}: a table's name ends in one of {', '.join(endings)}")
    return endings[path.suffix.lower()]


def write_sheet(rows: Iterable[Fields], output: Path) -> None:
    """A table of results rather than a corpus."""
    kind = sheet_format(output)
    with staged(output) as draft, cleared_if_killed(draft):
        write_table(kind, ([NamedRow(tuple(row), list(row.values()))] for row in rows), draft, holds_records=False)
