"""Which of a corpus's words a saved model may hold in the clear."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from ..dictionaries.files import shipped_lists
from ..dictionaries.tokens import WORD, folded
from ..text.lexicon import word_list
from ..text.repairs import repaired
from ..text.surnames import Pair, is_titled_name, pairs_of, surnames_in
from .seeds import Seeds

# Links, e-mail addresses and handles write names in lower case.
_ADDRESS = re.compile(r"@|://|^\W*(?:www\.|u/)|[^\W_]_[^\W_]|\w\.(?:com|org|net|edu|gov|co)\b")
# Shorter names and places are usually words as well, in some language.
_SHORTEST_NAME = 4
_CLITIC = re.compile(r"'(?:s|d|ll|ve|re|m)\b")
_WORD_OR_MARK = re.compile(rf"{WORD.pattern}|[^\w \t]")


@cache
def _everyday_words() -> frozenset[str]:
    """The words of our own English lists, which are in use as words even where they are names too."""
    from spacy.lang.en.stop_words import STOP_WORDS

    return frozenset({*STOP_WORDS, *shipped_lists("en").entries, *Seeds.read().signs})


def _stem(word: str) -> str:
    """ "Baker's" and "Baker'll" tell of Baker. "O'Brien" is a word of its own."""
    return _CLITIC.sub("", folded(word))


def _stems(text: str) -> list[str]:
    return _WORD_OR_MARK.findall(_CLITIC.sub("", folded(text)))


def _written_words(text: str) -> set[str]:
    chunks = set(text.split())
    return {word for chunk in chunks if not _ADDRESS.search(chunk) for word in WORD.findall(chunk)}


class PublicWords:
    """The words of some documents that are neither a name nor a number, as far as spelling can tell.

    A word must be written in lower case in more documents than with a capital, and outside the dictionary in at
    least `min_documents`. A known first name or place is never public, unless it is an everyday word too. Nor is a
    surname outside the dictionary, and one after a title counts as written with a capital.
    """

    def __init__(self, documents: Iterable[str], min_documents: int) -> None:
        self._min_documents = max(min_documents, 1)
        self._in_lower_case, self._capitalised = Counter[str](), Counter[str]()
        written: set[str] = set()
        pairs: Counter[Pair] = Counter()
        for text in map(repaired, documents):
            words, own_pairs = _written_words(text), Counter(pairs_of(_stems(text)))
            names = {word for earlier, word in own_pairs if is_titled_name(earlier, word)}
            self._in_lower_case.update({_stem(word) for word in words if word == word.lower()} - names)
            self._capitalised.update({_stem(word) for word in words if word != word.lower()} | names)
            written.update(words)
            pairs.update(own_pairs)
        self._surnames = surnames_in(pairs) - _everyday_words()
        public = {word for word in map(folded, written) if self._is_public(_stem(word))}
        self._public = public | set(map(_stem, public))

    def __contains__(self, word: str) -> bool:
        return folded(word) in self._public

    def __iter__(self) -> Iterator[str]:
        return iter(self._public)

    def withholds(self, word: str) -> bool:
        """Whether a word that was derived from a public one, as a lemma is, could still give a name away."""
        stem = _stem(word)
        is_written = stem in self._in_lower_case or stem in self._capitalised
        return not self._is_public(stem) if is_written else _is_listed_name(stem) and stem not in _everyday_words()

    def _is_public(self, stem: str) -> bool:
        if stem == "i":
            return True
        lower, capitalised = self._in_lower_case[stem], self._capitalised[stem]
        if not lower or stem in self._surnames or any(map(str.isnumeric, stem)):
            return False
        if stem in _everyday_words():
            # "Maybe" and "Thanks" often open a sentence, but "Hope" and "Will" may be people.
            return lower > capitalised or stem not in word_list("first_names")
        is_usual = stem in word_list("common") or lower >= self._min_documents
        return is_usual and lower > capitalised and not _is_listed_name(stem)


def _is_listed_name(stem: str) -> bool:
    is_listed = stem in word_list("first_names") or stem in word_list("places")
    return is_listed and (len(stem) >= _SHORTEST_NAME or stem in word_list("common"))
