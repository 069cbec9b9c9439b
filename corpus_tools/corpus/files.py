"""Reads and writes corpora in any format. Every command goes through here."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.output import refuse_full_folder, refuse_to_overwrite, staged

from ..formats import docbin, jsonl, label_studio, notes, table_reader, table_writer
from ..formats.base import STANDARD_INPUT, Fields, Item, ReadOptions, Source, Writer
from .records import Record

TABLES = ("csv", "tsv", "xlsx", "parquet")
_EXTENSIONS = {
    **{f".{kind}": kind for kind in (*TABLES, "jsonl")},
    ".ndjson": "jsonl",
    ".txt": "text",
    ".text": "text",
    ".spacy": "docbin",
    ".json": "label-studio",
}
_READERS: dict[str, Callable[[Source], Iterator[Item]]] = {
    "jsonl": jsonl.read,
    **dict.fromkeys(("text", "i2b2", "i2b2-inline"), notes.read),
    **{kind: partial(table_reader.read, kind) for kind in TABLES},
    "docbin": docbin.read,
    "label-studio": label_studio.read,
}
_WRITERS = {
    "jsonl": jsonl.WRITER,
    "text": notes.TEXT_WRITER,
    "i2b2": notes.STANDOFF_WRITER,
    "i2b2-inline": notes.INLINE_WRITER,
    "docbin": docbin.WRITER,
    "label-studio": label_studio.WRITER,
}
# The marks of a partitioned run that has begun, and of one that has ended.
MANIFEST, FINISHED = "_run.json", "_SUCCESS"
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "icon\r", MANIFEST, FINISHED.lower())


def _known(name: str) -> str:
    if name not in _READERS:
        raise InputError(f'"{name}" is not a format; the formats are {", ".join(_READERS)}')
    return name


def _is_stray(path: Path) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return hidden or path.name.lower() in _SYSTEM_FILES or notes.is_annotation(path)


def format_of(path: Path) -> str | None:
    return _EXTENSIONS.get(path.suffix.lower())


def files_of(
    inputs: Sequence[Path], options: ReadOptions, warn: Callable[[str], object] = str
) -> list[tuple[Path, str]]:
    """Each file to read, with the name that its documents get."""
    files = []
    for path in inputs or [STANDARD_INPUT]:
        if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
            if not notes.is_annotation(path):
                files.append((path, "stdin" if path == STANDARD_INPUT else path.stem))
            elif len(inputs) == 1:
                raise InputError(f"{path}: an annotation file; give its note, or the notes' folder")
        elif (path / MANIFEST).exists() and not (path / FINISHED).exists():
            raise InputError(f"{path}: this run was interrupted; repeat its command to finish it")
        elif path.is_dir():
            found = [
                file for file in sorted(path.rglob("*")) if not _is_stray(file.relative_to(path)) and file.is_file()
            ]
            wanted = [file for file in found if format_of(file) or not file.suffix or options.format]
            if not wanted:
                raise InputError(f"{path}: no file ending in {', '.join(_EXTENSIONS)} in this folder")
            if len(wanted) < len(found):
                endings = sorted({file.suffix for file in set(found).difference(wanted)})
                warn(f"{path}: passed over {len(found) - len(wanted)} file(s) ending in {', '.join(endings)}")
            files += [(file, file.relative_to(path).with_suffix("").as_posix()) for file in wanted]
        else:
            raise InputError(f"{path}: no such file or folder")
    return files


def read_file(path: Path, name: str, options: ReadOptions) -> Iterator[Item]:
    source, kind = Source(path, name, options), options.format or format_of(path)
    try:
        if path == STANDARD_INPUT and not kind:
            kind = "jsonl" if source.sample().lstrip(b"\xef\xbb\xbf \r\n").startswith(b'{"') else "text"
        if not kind and path.suffix:
            raise InputError(f"{path}: cannot tell the format from {path.suffix}; name it with --from")
        yield from _READERS[_known(kind or "text")](source)
    except InputError as error:
        yield error
    except OSError as error:
        yield InputError(f"{source}: {error.strerror or 'cannot be read'}")


def read_items(inputs: Sequence[Path], options: ReadOptions, warn: Callable[[str], object] = str) -> Iterator[Item]:
    """Records, and an error in place of each record or file that is bad."""
    files = files_of(inputs, options, warn)
    return (item for path, name in files for item in read_file(path, name, options))


def read_strictly(
    inputs: Sequence[Path], options: ReadOptions, warn: Callable[[str], object] = str
) -> Iterator[Record]:
    """The first bad record raises, because a figure or a model from part of a corpus would mislead."""
    for item in read_items(inputs, options, warn):
        if isinstance(item, InputError):
            raise item
        yield item


def read_corpus(
    *inputs: str | Path, options: ReadOptions | None = None, warn: Callable[[str], object] = str
) -> list[Record]:
    return list(read_strictly([Path(path) for path in inputs], options or ReadOptions(), warn))


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    """An input folder's own files count as input."""
    refuse_to_overwrite(output, inputs)
    inside = any(path.is_dir() and path.resolve() in output.resolve().parents for path in inputs)
    if inside and (format_of(output) or notes.is_annotation(output) or not output.suffix):
        raise InputError(f"{output} is inside an input folder, where it would be read as input; write it elsewhere")


def writer_for(output: Path | None, kind: str | None = None, rows: str | None = None) -> Writer:
    named, kind = kind, _known(kind) if kind else format_of(output) if output else "jsonl"
    if not kind:
        raise InputError(f"{output}: end the name in one of {', '.join(_EXTENSIONS)}, or name a format with --to")
    if rows not in (None, "sentence", "document") or (rows and kind not in TABLES):
        raise InputError('--rows is "sentence" or "document", and is for CSV, TSV, xlsx and Parquet output')
    if not output and kind != "jsonl":
        raise InputError(f"name the {kind} output with -o")
    if kind in TABLES:
        return table_writer.writer(kind, rows)
    if output and format_of(output) == "text" and named in (None, "i2b2-inline"):
        return notes.ONE_NOTE_WRITER
    return _WRITERS[kind]


def write_encoded(encoded: Iterable[Any], output: Path | None, writer: Writer) -> None:
    if output is None:
        sys.stdout.buffer.writelines(encoded)
        return
    if writer.makes_folder:
        refuse_full_folder(output)
    with staged(output) as draft:
        writer.write(encoded, draft)


def write_corpus(
    records: Iterable[Fields | Record], output: str | Path, kind: str | None = None, rows: str | None = None
) -> None:
    writer = writer_for(Path(output), kind, rows)
    fields = (record.fields if isinstance(record, Record) else record for record in records)
    write_encoded(map(writer.encode, fields), Path(output), writer)


def sheet_format(path: Path) -> str:
    kind = format_of(path)
    if not kind or kind not in TABLES:
        raise InputError(f"{path}: a table's name ends in one of .{', .'.join(TABLES)}")
    return kind


def write_sheet(rows: Iterable[Fields], output: Path) -> None:
    """A table of results rather than a corpus."""
    kind = sheet_format(output)
    with staged(output) as draft:
        table_writer.write_table(kind, ([(tuple(row), list(row.values()))] for row in rows), draft)
