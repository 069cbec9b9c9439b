"""A Doc of a damaged Doc's repaired text, which is read in its place."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from spacy.attrs import IDX, IS_SPACE
from spacy.tokens import Doc

from ..arrays import Array, bounds_of
from .doc_text import text_of
from .fresh_pipeline import FreshPipeline
from .repairs import Repair
from .tokenising import make_doc

_BLANKS = " \t\r\n\xa0\u200b\ufeff"
_GLUED_MARKUP = re.compile(r"\S*")
_HYPHEN_AND_BREAK = re.compile(r"[-\xad][ \t]?\r?\n")


@dataclass
class Places:
    """Where a stand-in's pieces lie in the written Doc. The names are those of `Pieces`."""

    start: Array
    end: Array
    token: Array
    opening_token: Array
    closing_token: Array
    follows_hyphen_and_break: Array


@dataclass
class StandIn:
    doc: Doc
    repair: Repair
    written: Doc
    written_text: str

    def places(self, read_start: Array, read_end: Array) -> Places:
        start, end = self.repair.as_written(read_start, read_end)
        offset, is_space = self.written.to_array([IDX, IS_SPACE]).astype(np.int64).T
        visible = (is_space == 0).nonzero()[0]

        def token_at(characters: Array) -> Array:
            return visible.take(offset.take(visible).searchsorted(characters, "right") - 1, mode="clip")

        wide_start, wide_end = _with_markup(self.written_text, start, end)
        token, opening_token, closing_token = token_at(start), token_at(wide_start), token_at(wide_end - 1)
        # A token that two pieces share can only be split where the second one starts.
        is_shared = np.zeros(len(token), bool)
        is_shared[1:] = opening_token[1:] <= closing_token[:-1]
        opening_token[is_shared] = np.minimum(closing_token[np.roll(is_shared, -1)] + 1, token[is_shared])

        follows_break = np.zeros(len(end) + 1, bool)
        breaks = [match.end() for match in _HYPHEN_AND_BREAK.finditer(self.written_text)]
        follows_break[end.searchsorted(breaks, "right")] = True
        return Places(start, end, token, opening_token, closing_token, follows_break[:-1])


def _with_markup(text: str, start: Array, end: Array) -> tuple[Array, Array]:
    """The pieces' offsets, widened over what the repair dropped on their lines, so that sentences hold it."""
    gap_start, gap_end = np.append(0, end), np.append(start, len(text))
    printed_before = bounds_of(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4") > ord(" "))
    for number in (printed_before[gap_end] > printed_before[gap_start]).nonzero()[0].tolist():
        first_line, *later_lines = text[gap_start[number] : gap_end[number]].split("\n")
        if number == 0:
            closing, opening = "", [first_line, *later_lines][-1]
        elif later_lines or number == len(start):
            closing, opening = first_line, ["", *later_lines][-1]
        else:
            closing = _GLUED_MARKUP.findall(first_line)[0]
            opening = first_line[len(closing) :]
        gap_start[number] += len(closing.rstrip().rstrip(_BLANKS))
        gap_end[number] -= len(opening.lstrip().lstrip(_BLANKS))
    return gap_end[:-1], gap_start[1:]


_pipeline = cache(FreshPipeline)


def scratch_doc(text: str) -> Doc:
    """It has a vocabulary of its own, so that a user's pipeline never saves its words."""
    return make_doc(_pipeline().for_batch(), text)


def stand_in_for(doc: Doc) -> StandIn | None:
    """None for a Doc that needs no repair."""
    text = text_of(doc)
    repair = Repair(text)
    if repair.text == text:
        return None
    return StandIn(scratch_doc(repair.text), repair, doc, text)
