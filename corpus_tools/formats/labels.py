"""Labels as people type them, and as other tools export them."""

import re
from difflib import get_close_matches
from typing import Any

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Scheme, clean_label, shipped_scheme
from spacy_suicide_sent.text.lexicon import word_list

from ..corpus.records import Record
from .base import Fields, ReadOptions
from .columns import cell_text

UNLABELLED = "?"
_NO_LABEL = ("", "none", "-")
_NO_LABEL_IN_WORDS = re.compile(r"no[ _-](emotion|label)s?")
# What R, pandas and Excel write for a value that they lack.
_MISSING = re.compile(r"(?i)na|na_character_|n/a|nan|null|<na>|#[a-z/0]+[!?]|#n/a")
_MARKUP = re.compile(r"""[{*\x1b]|\[\[|</?\w+>|\([\['"]""")
# A vector as R prints it, or a tuple or an empty set as Python does.
_COLLECTION = re.compile(r"(?:c|list|set|frozenset)?\(([^()]*)\)|character\(0\)")
# doccano joins labels with "#", and NumPy prints ['guilt' 'love'].
_SEPARATOR = re.compile(r"""[,;|#\t\r\n]|['"] ['"]""")
_LOOSE_SEPARATOR = re.compile(r"[\s/+&.]+(?:and\s+)?")
_TYPING_ERROR = 0.88  # The likeness, from 0 to 1, above which two spellings are taken for one word.


def labels_cell(labels: list[str] | None) -> str:
    return UNLABELLED if labels is None else ", ".join(labels)


def _unwrapped(cell: Any) -> str:
    written = cell_text(cell).strip()
    return (match[1] or "") if (match := _COLLECTION.fullmatch(written)) else written


def _parts(cell: Any, scheme: Scheme) -> list[str]:
    names = map(cell_text, cell) if isinstance(cell, list) else _SEPARATOR.split(_unwrapped(cell))
    labels = []
    for name in names:
        label = clean_label(name.strip().strip(" []\"'"))
        words = [label] if label in scheme.names else list(filter(None, _LOOSE_SEPARATOR.split(label)))
        words = [scheme.codes.get(word, word) for word in words]
        labels += words if set(words) <= set(scheme.names) else [label]
    return labels


def holds_a_label_of(scheme: Scheme, cell: Any) -> bool:
    """By its name. A code alone could be anything, such as a state or a language."""
    written = cell_text(cell).lower()
    return any(label in scheme.names and label.split("_")[0] in written for label in _parts(cell, scheme))


def _misspelt(label: str, scheme: Scheme) -> str | None:
    """The label that was meant. "guilty" is a slip for guilt, but "danger" and "self-blame" are other words."""
    for meant in get_close_matches(label, scheme.names, 1, _TYPING_ERROR):
        is_other_form = label.startswith(meant) or meant.startswith(label)
        has_prefix = label.endswith(meant) and len(label) > len(meant) + 1
        if is_other_form or not (has_prefix or label in word_list("common")):
            return meant
    return None


def parse_labels(cell: Any, place: str, scheme: Scheme | None = None) -> list[str] | None:
    """A blank cell is no label, and "?" is not yet labelled. A scheme's codes stand for their labels."""
    scheme, written = scheme or shipped_scheme(), _unwrapped(cell)
    if _MARKUP.search(written):
        raise InputError(f"{place}: cannot read these labels; give their names, separated by commas")
    found = set(_parts(cell, scheme)).difference(_NO_LABEL)
    unknown = found.difference(scheme.names)
    if unknown and any(map(_MISSING.fullmatch, [written, *unknown])):
        raise InputError(f'{place}: the labels are a missing value; write "none" for no emotion, or "?" if not done')
    if "0" in unknown and unknown != found:
        raise InputError(f"{place}: a 0 stands beside a label; take out one or the other")
    labels = sorted(found - {label for label in unknown if _NO_LABEL_IN_WORDS.fullmatch(label)})
    if labels == [UNLABELLED]:
        return None
    if UNLABELLED in labels:
        raise InputError(f'{place}: "{UNLABELLED}" marks an unlabelled sentence and cannot stand beside a label')
    for label in labels:
        if label not in scheme.names and (meant := _misspelt(label, scheme)):
            raise InputError(f'{place}: a label is nearly "{meant}"; mend its spelling')
    return labels


def split_sentences(fields: Fields, place: str) -> list[Fields]:
    """Copies of the given sentences, or else those that the splitter finds."""
    from ..corpus.docs import sentences_of

    return sentences_of(Record(fields, place))


def must_stay_splittable(text: str, place: str, options: ReadOptions) -> bool:
    """Whether this is a post that is about to be labelled, so that labels of its whole text are only a detail of it."""
    return options.for_labelling and len(split_sentences({"text": text}, place)) > 1


def label_whole_text(fields: Fields, labels: list[str] | None, place: str, options: ReadOptions) -> Fields:
    """The fields, with the text as one unit that bears the labels."""
    text = fields["text"]
    others = {key: value for key, value in fields.items() if key != "sentences"}
    if labels is None or not text.strip():
        return fields
    if must_stay_splittable(text, place, options):
        return fields | {"source_labels": labels_cell(labels)}
    return others | {"sentences": [{"start": 0, "end": len(text), "labels": labels}]}
