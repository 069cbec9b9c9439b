"""One note a file: plain text, and the i2b2 forms, with labels inline or in a stand-off `.con` file."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.text.decoding import read_text

from ..corpus.provenance import PROVENANCE, provenance_in
from ..corpus.records import Record, is_prediction
from .base import STANDARD_INPUT, Fields, Item, Source, Writer, checked

ANNOTATION_ENDINGS = (".con", ".con.txt")
# The i2b2 forms cannot say who gave a label. So predictions get this file in their folder, or a lone note a last line.
_PREDICTIONS_FILE = "_PREDICTIONS"
_PREDICTIONS_NOTICE = "The model named above gave this folder's labels. Delete this file to have them read as gold."
_PREDICTIONS_LINE = re.compile(r'^<predicted by = "(.+?)"(?: with = "(.+)")?>[ \t]*$\n?', re.MULTILINE)
_TAG = re.compile(r' ?<e {0,3}= {0,3}["“”]([^"“”<>\n]{1,100})["“”] {0,3}>')
# Quotes inside the text are not escaped, so the line is read from its end.
_ANNOTATION = re.compile(r'c="(.*)" (\d{1,9}):\d{1,9} (\d{1,9}):\d{1,9} ?\|\| ?e="([^"]+)"')


def is_annotation(path: Path) -> bool:
    return path.name.lower().endswith(ANNOTATION_ENDINGS)


def is_about_notes(path: Path) -> bool:
    return is_annotation(path) or path.name == _PREDICTIONS_FILE


@dataclass(frozen=True)
class _Signature:
    """What gave a note's labels."""

    model: str
    provenance: str | None

    @classmethod
    def of(cls, model: str, provenance: object) -> "_Signature":
        found = provenance_in(provenance)
        return cls(" ".join(model.split()) or "unknown", str(found) if found else None)


def _signature_of_folder(paths: Iterable[Path]) -> _Signature | None:
    """The model that labelled these files, if their folder is marked."""
    for path in paths:
        if path != STANDARD_INPUT and (mark := path.resolve().with_name(_PREDICTIONS_FILE)).is_file():
            model, _, rest = read_text(mark).partition("\n")
            return _Signature.of(model, rest.partition("\n")[0])
    return None


def _note_name(annotation: Path) -> str:
    return re.sub(r"(\.txt)?\.con(\.txt)?$", "", annotation.name, flags=re.IGNORECASE)


@lru_cache(maxsize=16)
def _annotation_files(folder: Path, _changed: int) -> dict[str, list[Path]]:
    """By note name: those in the folder, or else in the sibling folders that hold annotations and no notes."""
    found = [path for path in sorted(folder.iterdir()) if is_annotation(path)]
    for sibling in sorted(folder.parent.glob("[!.]*/")) if not found else ():
        if any(sibling.glob("*.con*")) and all(map(is_annotation, sibling.glob("[!.]*.txt"))):
            found += filter(is_annotation, sorted(sibling.iterdir()))
    files: dict[str, list[Path]] = {}
    for path in found:
        files.setdefault(_note_name(path), []).append(path)
    notes = {path.stem for path in folder.glob("*") if not is_annotation(path)}
    return files if notes.intersection(files) else {}


def _lines_as_sentences(text: str) -> dict[int, Fields]:
    """By line number, from 1."""
    sentences, offset = {}, 0
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            sentences[number] = {"start": offset + len(line) - len(line.lstrip()), "end": offset + len(line.rstrip())}
        offset += len(line) + 1
    return sentences


def _inline_labels(source: Source, text: str) -> Iterator[tuple[str, int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if re.search(r"<e {0,3}=", _TAG.sub("", line)):
            raise InputError(f'{source}:{number}: a broken tag; write it as <e = "label">')
        for label in _TAG.findall(line):
            yield f"{source}:{number}", number, label


def _standoff_labels(annotations: Source, lines: list[str]) -> Iterator[tuple[str, int, str]]:
    for number, line in enumerate(annotations.lines(), 1):
        place = f"{annotations}:{number}"
        if not line.strip():
            continue
        match = _ANNOTATION.fullmatch(line.strip())
        if not match:
            raise InputError(f'{place}: expected c="text" LINE:TOKEN LINE:TOKEN||e="label"')
        first, last = int(match[2]), int(match[3])
        if not 1 <= first <= last <= len(lines):
            raise InputError(f"{place}: the note has no lines {first} to {last}")
        if _letters(match[1]) not in _letters("".join(lines[first - 1 : last])):
            raise InputError(f"{place}: the quoted text is not on line {first} of the note")
        for labelled in range(first, last + 1):
            if labelled in (first, last) or lines[labelled - 1].strip():
                yield place, labelled, match[4]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def read(source: Source) -> Iterator[Item]:
    text, named = source.text(), source.options.format
    annotated: dict[str, list[Path]] = {}
    if named in (None, "i2b2") and source.path != STANDARD_INPUT:
        folder = source.path.resolve().parent
        annotated = _annotation_files(folder, folder.stat().st_mtime_ns)
    files = annotated.get(source.path.stem, [])
    if len(files) > 1:
        raise InputError(f"{source} has several annotation files: {', '.join(map(str, files))}")

    signature = None if named == "text" else _signature_of_folder([source.path, *files])
    if named != "text" and (signed := _PREDICTIONS_LINE.search(text)):
        signature, text = _Signature.of(*signed.groups()), _PREDICTIONS_LINE.sub("", text)

    labels = None
    if named == "i2b2-inline" or (signature and not annotated) or (named != "text" and _TAG.search(text)):
        labels = list(_inline_labels(source, text))
        text = _TAG.sub("", text)
    if files:
        labels = [*(labels or ()), *_standoff_labels(replace(source, path=files[0]), text.split("\n"))]
    fields: Fields = {"id": source.name, "text": text}
    if labels is not None or annotated or named == "i2b2":
        sentences = _lines_as_sentences(text)
        for sentence in sentences.values() if labels is not None else ():
            sentence["labels"] = []
        for place, line, label in labels or ():
            if line not in sentences:
                raise InputError(f"{place}: the labelled line is blank")
            sentences[line]["labels"].append(label)
        fields["sentences"] = list(sentences.values())
    if signature and labels is not None:
        fields["sentences"] = [sentence | {"scores": {}} for sentence in fields["sentences"]]
        fields["model"] = signature.model
        if signature.provenance:
            fields[PROVENANCE] = signature.provenance
    yield checked(fields, str(source))


def mention_untagged(records: list[Record], warn: Callable[[str], object]) -> None:
    """Among notes with inline labels, one with no tag may have no emotion, or may not have been done."""
    texts = [record for record in records if record.place.endswith(".txt") and record.text.strip()]
    untagged = [record for record in texts if "sentences" not in record.fields]
    if untagged and any(record.has_gold for record in texts):
        warn(
            f"{untagged[0].place}: this is the first of {len(untagged):,} note(s) with no label, which count as "
            "not labelled yet; if they have no emotion, add --from i2b2-inline"
        )


def _labelled_lines(fields: Fields) -> list[tuple[str, list[str]]]:
    """The note with a sentence on each line. One that already has that form is left exactly as it is."""
    text, sentences = fields["text"], fields.get("sentences") or []
    labels = {(sentence["start"], sentence["end"]): sentence.get("labels") or [] for sentence in sentences}
    lines = {number: (line["start"], line["end"]) for number, line in _lines_as_sentences(text).items()}
    if not sentences or list(labels) == list(lines.values()):
        return [(line, labels.get(lines.get(number, (0, 0)), [])) for number, line in enumerate(text.split("\n"), 1)]
    return [*((" ".join(text[start:end].split()), found) for (start, end), found in labels.items()), ("", [])]


def _standoff(fields: Fields) -> dict[str, str]:
    lines = _labelled_lines(fields)
    files = {".txt": "\n".join(line for line, _ in lines)}
    if any(sentence.get("labels") is not None for sentence in fields.get("sentences") or ()):
        files[".con"] = "".join(
            f'c="{line.strip()}" {number}:0 {number}:{len(line.split()) - 1}||e="{label}"\n'
            for number, (line, labels) in enumerate(lines, 1)
            for label in labels
            if line.strip()
        )
    return files


def _inline(fields: Fields) -> dict[str, str]:
    lines = (line + "".join(f' <e = "{label}">' for label in labels) for line, labels in _labelled_lines(fields))
    files = {".txt": "\n".join(lines)}
    given = [sentence["labels"] for sentence in fields.get("sentences") or () if sentence.get("labels") is not None]
    if given and not any(given) and not is_prediction(fields):
        files[".con"] = ""  # With no tag in it, the note would be read as unlabelled.
    return files


def _plain(fields: Fields) -> dict[str, str]:
    return {".txt": fields["text"]}


@dataclass(frozen=True)
class _Note:
    """`files` are by their endings. `signature` is None unless a model gave the labels in them."""

    name: str
    files: dict[str, str]
    signature: _Signature | None


def _named(contents: Callable[[Fields], dict[str, str]], fields: Fields) -> _Note:
    """An id can name subfolders, but cannot lead out of the output folder."""
    parts = [re.sub(r"^\.|[^\w .()+,=-]", "_", part)[:120] for part in str(fields.get("id", "")).split("/") if part]
    holds_predictions = contents is not _plain and is_prediction(fields) and fields.get("sentences") is not None
    signature = _Signature.of(fields["model"], fields.get(PROVENANCE)) if holds_predictions else None
    return _Note(str(PurePosixPath(*parts)) if parts else "note", contents(fields), signature)


def _shared(one: _Signature | None, other: _Signature | None) -> _Signature | None:
    """A folder has one signature, so it records no provenance for notes of several runs."""
    if one == other:
        return one
    if not (one and other and one.model == other.model):
        raise InputError("an i2b2 folder holds one model's predictions or none; write these inputs apart")
    return _Signature(one.model, None)


def _write_folder(notes: Iterable[_Note], folder: Path) -> None:
    folder.mkdir()
    seen: dict[str, int] = {}
    signatures: dict[Path, _Signature | None] = {}
    for note in notes:
        name = note.name
        while (count := seen.get(name.lower(), 0)) > 0:
            seen[name.lower()] += 1
            name = f"{name}-{count + 1}"
        seen[name.lower()] = 1
        subfolder = (folder / name).parent
        signatures[subfolder] = _shared(signatures.get(subfolder, note.signature), note.signature)
        subfolder.mkdir(parents=True, exist_ok=True)
        for ending, content in note.files.items():
            (folder / (name + ending)).write_text(content, encoding="utf-8", newline="")
    for subfolder, signature in signatures.items():
        if signature:
            lines = filter(None, [signature.model, signature.provenance, _PREDICTIONS_NOTICE])
            (subfolder / _PREDICTIONS_FILE).write_text("\n".join(lines) + "\n", encoding="utf-8")


def _write_one(notes: Iterable[_Note], path: Path) -> None:
    text = ""
    for number, note in enumerate(notes):
        if number:
            raise InputError("a .txt file holds one note; for several, name a folder with --to text or --to i2b2")
        text = note.files[".txt"]
        if signature := note.signature:
            details = f' with = "{signature.provenance}"' if signature.provenance else ""
            text = text.removesuffix("\n") + f'\n<predicted by = "{signature.model}"{details}>\n'
    path.write_text(text, encoding="utf-8", newline="")


STANDOFF_WRITER = Writer(partial(_named, _standoff), _write_folder, makes_folder=True)
INLINE_WRITER = Writer(partial(_named, _inline), _write_folder, makes_folder=True)
TEXT_WRITER = Writer(partial(_named, _plain), _write_folder, makes_folder=True)
ONE_NOTE_WRITER = Writer(partial(_named, _inline), _write_one)
