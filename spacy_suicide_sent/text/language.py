"""Spots sentences in other languages, which would otherwise take English labels or pass for lacking emotion.

Word lists settle nearly every English sentence. py3langid is asked about the rest, but never believed alone,
because it also finds a language in names, slang and lists of medicines.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import Array, bounds_of, owners, ranges
from .pieces import Pieces
from .sentences import Sentences
from .stand_ins import scratch_doc
from .word_origins import Origin, origin_of
from .word_types import SHAPES, Kind
from .words import Words

# The most spoken of those that are written in Latin letters. With all of its 139, short texts go astray.
_LANGUAGES = "en es fr de it pt nl sv da no fi pl cs sk hr sl hu ro tr id tl vi sw ca lt lv et sq is cy".split()
_MOST_CHARACTERS_ASKED = 300
_WORDS_SAMPLED = 60
_FEWEST_SINGLE_LETTERS = 3  # Fewer are a face, such as ಠ_ಠ.
_LONG_SENTENCE = 5

_IS_CAPITALISED = np.array([case in ("Title", "Upper", "Initial") for case, _ in SHAPES])
_IS_TITLE = np.array([case == "Title" for case, _ in SHAPES])
_IS_LISTED_NAME = np.array([word_class in ("FirstName", "Place") for _, word_class in SHAPES])


@dataclass
class _Tally:
    """For each sentence, how many of its words are of each origin. Names are left out."""

    english: Array
    shared: Array
    foreign: Array
    accented: Array
    unknown: Array
    is_other_script: Array
    is_signature: Array

    @classmethod
    def of(cls, pieces: Pieces, first: Array, end: Array) -> "_Tally":
        positions, bounds = ranges(first, end)
        sentence, origin = owners(bounds), pieces.origin.take(positions)
        is_word = origin != Origin.NONE
        positions, sentence, origin = positions[is_word], sentence[is_word], origin[is_word]
        shape = pieces.shape.take(positions)

        def count(which: Array, weights: Array | None = None) -> Array:
            return np.bincount(sentence[which], None if weights is None else weights[which], minlength=len(first))

        opens_sentence = np.diff(sentence, prepend=-1) > 0
        is_name = (_IS_TITLE[shape] & ~opens_sentence) | (_IS_CAPITALISED[shape] & _IS_LISTED_NAME[shape])
        is_name &= (origin != Origin.FOREIGN) & (origin != Origin.ENGLISH)
        is_english, is_other_script = origin == Origin.ENGLISH, (origin == Origin.OTHER_SCRIPT) & ~is_name
        is_foreign = (origin == Origin.FOREIGN) | (origin == Origin.PARTICLE)

        # Letters, because some scripts put no spaces between words.
        letters = (pieces.read_end - pieces.read_start).take(positions)
        other_letters = count(is_other_script, letters)
        has_other_word = (other_letters >= _FEWEST_SINGLE_LETTERS) | (count(is_other_script & (letters > 1)) > 0)

        fits_a_name = (_IS_CAPITALISED[shape] & (origin != Origin.FOREIGN)) | (origin == Origin.PARTICLE)
        has_stop = np.isin(pieces.kind.take(end - 1), [ord(Kind.PERIOD), ord(Kind.MARK)])
        return cls(
            english=count(is_english),
            shared=count(origin == Origin.SHARED),
            foreign=count(is_foreign),
            accented=count((origin == Origin.ACCENTED) & ~is_name),
            unknown=count((origin == Origin.UNKNOWN) & ~is_name),
            is_other_script=has_other_word & (other_letters > count(is_english, letters)),
            is_signature=(count(~fits_a_name) == 0) & ~(has_stop & has_other_word),
        )

    @property
    def strange(self) -> Array:
        return self.foreign + self.accented + self.unknown


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES)
    return identifier


def _library_agrees(text: str, has_foreign_sign: bool, strange_words: int, english_words: int) -> bool:
    """The less the words themselves show, the surer the library must be."""
    chances = dict(_identifier().rank(text[:_MOST_CHARACTERS_ASKED].lower()))
    english = chances.pop("en")
    best_other = max(chances.values())
    if has_foreign_sign and (strange_words > 1 or not english_words):
        return best_other > 2 * english
    if strange_words >= _LONG_SENTENCE and strange_words > 2 * english_words:
        return best_other > 10 * english
    return best_other > 0.5 and best_other > 30 * english


def _judge(pieces: Pieces, first: Array, end: Array, doc: Array) -> Array:
    """Whether each range of pieces, none of them empty, is in another language. `doc` says whose each one is."""
    tally = _Tally.of(pieces, first, end)
    strange = tally.strange
    marked = tally.is_other_script & ~tally.is_signature
    is_doubtful = (strange > tally.english) & (strange + tally.shared > 1) & ~tally.is_signature & ~marked
    has_foreign_sign = tally.foreign + tally.accented > 0
    for number, asked in groupby(is_doubtful.nonzero()[0].tolist(), doc.item):
        text = pieces.read_text(number)
        for i in asked:
            sentence = text[pieces.read_start[first[i]] : pieces.read_end[end[i] - 1]]
            marked[i] = _library_agrees(sentence, has_foreign_sign[i], strange[i], tally.english[i])

    # A word or two says little, so in a text that is mostly in another language they are taken to be in it too.
    is_english = (tally.english > strange) & ~marked
    in_foreign_doc = (np.bincount(doc, marked) > np.bincount(doc, is_english)).take(doc)
    has_words = (strange + tally.shared > 0) | tally.is_other_script
    return marked | (in_foreign_doc & has_words & (is_doubtful | (tally.english == 0)))


def _looks_strange(sentences: Sentences) -> Array:
    """Whether each sentence has enough strange words for its Doc to be judged. This quick count leaves names in."""
    origin = sentences.pieces.origin

    def count(which: Array) -> Array:
        before = bounds_of(which)
        return before.take(sentences.end) - before.take(sentences.first)

    strange, english = count(origin >= Origin.FOREIGN), count(origin == Origin.ENGLISH)
    is_doubtful = (strange > english) & (count(origin >= Origin.SHARED) > 1)
    return is_doubtful | ((strange >= english) & (count(origin == Origin.OTHER_SCRIPT) > 0))


def not_english(words: Words) -> Array:
    """Whether each sentence is in another language. Only the sentences of its own Doc have a say."""
    sentences, doc = words.sentences, owners(words.sentences.doc_bounds)
    marked = np.zeros(len(sentences), bool)
    in_doubtful_doc = np.bincount(doc, _looks_strange(sentences)).take(doc) > 0
    judged = (in_doubtful_doc & (sentences.end > sentences.first)).nonzero()[0]
    if len(judged):
        marked[judged] = _judge(sentences.pieces, sentences.first[judged], sentences.end[judged], doc[judged])
    return marked


@lru_cache(maxsize=20_000)
def _is_english_word(written: str) -> bool:
    return origin_of(written, written.lower()) == Origin.ENGLISH


def is_not_english(text: str) -> bool:
    """Whether a text as a whole is in another language, judged by words from all through it."""
    words = text.split()
    sample = words[:: len(words) // _WORDS_SAMPLED + 1]
    if 2 * sum(map(_is_english_word, sample)) >= len(sample):
        return False
    pieces = Pieces([scratch_doc(" ".join(word[:_MOST_CHARACTERS_ASKED] for word in sample))])
    first, end = pieces.doc_bounds[:1], pieces.doc_bounds[1:]
    return len(pieces) > 0 and bool(_judge(pieces, first, end, np.zeros(1, np.int64))[0])
