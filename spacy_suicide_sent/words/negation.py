"""Which words a negator reverses."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from string import punctuation
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .reading import BLANK_LINE, LINE_BREAK

_REACH = 3
_MARKS = [*punctuation.replace("'", ""), "..", "...", "…", "--", "—", LINE_BREAK, BLANK_LINE]
_ANY_WORD = "*"


@dataclass
class NegationWords:
    """A negator reverses the words just after it, up to a mark or one of `scope_ends`.

    It reverses nothing inside one of the `affirming` phrases, such as "could not be happier|better". There "not"
    stands for "n't" as well, and * for any word.
    """

    negators: list[str] = field(default_factory=list)
    scope_ends: list[str] = field(default_factory=list)
    affirming: list[str] = field(default_factory=list)

    @property
    def forms(self) -> list[str]:
        in_phrases = (word for phrase in self.affirming for part in phrase.split() for word in part.split("|"))
        return [*_MARKS, *self.scope_ends, *self.negators, *in_phrases]


class _Phrase(NamedTuple):
    """The forms that each of its words may have, or None for any, and how many words come before its negator."""

    words: list[set[int] | None]
    before_negator: int


class NegationFinder:
    def __init__(self, words: NegationWords, forms: list[str]) -> None:
        """Tokens are given by their number in `forms`, which holds `words.forms`. One more stands for any other."""
        numbers = {form: number for number, form in enumerate(forms)}
        self._is_negator, self._is_marker = np.zeros((2, len(forms) + 1), bool)
        self._is_negator[[numbers[form] for form in words.negators]] = True
        self._is_marker[[numbers[form] for form in (*_MARKS, *words.scope_ends, *words.negators)]] = True

        spellings_of_not = {numbers[form] for form in words.negators if form in ("not", "n't", "n’t", "nt")}
        # By negator, side and neighbour.
        self._phrases: dict[tuple[int, int, int | None], list[_Phrase]] = defaultdict(list)
        for phrase in words.affirming:
            parts = [_choices(part, numbers, spellings_of_not) for part in phrase.split()]
            for place, part in enumerate(parts):
                # Filed under one of the negator's neighbours, so that most negators are tried against no phrase.
                side = -1 if place else 1
                neighbours = parts[place + side] if len(parts) > 1 else None
                for negator, neighbour in product(part or (), neighbours or [None]):
                    if self._is_negator[negator]:
                        self._phrases[negator, side, neighbour].append(_Phrase(parts, place))

    def negated(self, forms: Array, places: Array, text_bounds: Array) -> Array:
        """Those of these places whose word is reversed. No negator reaches past the end of its text."""
        markers = np.append(-_REACH - 1, self._is_marker.take(forms).nonzero()[0])
        marker = markers.take(markers.searchsorted(places) - 1)
        text = text_bounds.searchsorted(places, "right") - 1
        is_near = (places - marker <= _REACH) & (marker >= text_bounds.take(text))
        candidates = (is_near & self._is_negator.take(forms.take(marker, mode="clip"))).nonzero()[0]
        is_reversed = [
            not self._affirms(forms[text_bounds[number] : text_bounds[number + 1]], negator - text_bounds[number])
            for negator, number in zip(marker[candidates].tolist(), text[candidates].tolist(), strict=True)
        ]
        return places[candidates[is_reversed]]

    def _affirms(self, forms: Array, negator: int) -> bool:
        for side in (-1, 1):
            neighbour = forms.item(negator + side) if 0 <= negator + side < len(forms) else None
            for key in (neighbour, None):
                for phrase in self._phrases.get((forms.item(negator), side, key), ()):
                    first = negator - phrase.before_negator
                    found = forms[max(first, 0) : first + len(phrase.words)].tolist()
                    if len(found) == len(phrase.words) and all(map(_allows, phrase.words, found)):
                        return True
        return False


def _choices(part: str, numbers: dict[str, int], spellings_of_not: set[int]) -> set[int] | None:
    if part == _ANY_WORD:
        return None
    words = part.split("|")
    return {numbers[word] for word in words} | (spellings_of_not if "not" in words else set())


def _allows(choices: set[int] | None, form: int) -> bool:
    return choices is None or form in choices
