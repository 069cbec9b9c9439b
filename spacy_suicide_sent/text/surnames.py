"""Finds the surnames that a corpus writes in lower case, so that training can keep them out of a saved model."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from .lexicon import word_list

_TITLES = frozenset("mr mrs ms mx dr prof rev sgt capt".split())
# What follows one of these in English, and is in no dictionary, is somebody's name.
_BEFORE_A_NAME = frozenset("miss dear aunt auntie uncle doctor professor nurse officer named __NAME__".split())
# Many of the census's short or rare surnames are words in other languages.
_COMMONEST_SURNAMES, _SHORTEST_SURNAME = 2000, 4
# The hundred commonest English words are about half of an English text.
_COMMONEST_WORDS, _LEAST_SHARE_IN_ENGLISH = 100, 0.2

Pair = tuple[str, str]


def _is_in_dictionary(word: str) -> bool:
    return word in word_list("common") or word in word_list("not_names")


def _is_spelled_like_a_name(word: str) -> bool:
    """As "o'brien" is, and "don't" and "9am" are not."""
    return word.removeprefix("o'").removeprefix("d'").isalpha()


def pairs_of(tokens: Iterable[str]) -> Iterator[Pair]:
    """Each lower-case word or mark, after the one before it. The stop after a title is passed over."""
    earlier = ""
    for token in tokens:
        yield earlier, token
        earlier = earlier if token == "." and earlier in _TITLES else token


def is_titled_name(earlier: str, word: str) -> bool:
    """As in "mr baker", whose surname is a word elsewhere."""
    return earlier in _TITLES and word in word_list("surnames")


def _leads_to_a_name(word: str) -> bool:
    return word in _BEFORE_A_NAME or (word in word_list("first_names") and not _is_in_dictionary(word))


def surnames_in(pairs: Counter[Pair]) -> set[str]:
    """The words outside the dictionary that the census lists as surnames, or that the corpus uses as such."""
    words: Counter[str] = Counter()
    for (_, word), count in pairs.items():
        if _is_spelled_like_a_name(word):
            words[word] += count
    commonest = sum(words[word] for word in islice(word_list("common"), _COMMONEST_WORDS))
    is_english = commonest >= _LEAST_SHARE_IN_ENGLISH * words.total()

    def is_listed(word: str) -> bool:
        rank = word_list("surnames").get(word.replace("'", ""))
        return rank is not None and (is_english or (rank < _COMMONEST_SURNAMES and len(word) >= _SHORTEST_SURNAME))

    return {
        word
        for earlier, word in pairs
        if word in words and not _is_in_dictionary(word)
        if is_listed(word) or earlier in _TITLES or (is_english and _leads_to_a_name(earlier))
    }
