"""What a word that is stretched, mistyped or slang stands for."""

from functools import cache

from spacy.attrs import ORTH
from spacy.util import get_lang_class

from ..text.spellings import SHORT_FORMS, standard_words

# Spelled out, these would gain a feeling or a negation that they do not carry: "to be honest", "kind of".
_FILLERS = frozenset("btw tbh ngl omg imo imho irl nvm kinda sorta".split())


@cache
def contractions(language: str) -> dict[str, list[str]]:
    """The words that spaCy splits, such as "don't" and "cant", with their parts, all in lower case."""
    exceptions = get_lang_class(language).Defaults.tokenizer_exceptions
    parts = {word.lower(): [part[ORTH].lower() for part in split] for word, split in exceptions.items()}
    return {word: split for word, split in parts.items() if len(split) > 1}


@cache
def contraction_parts(language: str) -> frozenset[str]:
    return frozenset(part for parts in contractions(language).values() for part in parts)


def meant_words(written: str) -> list[str]:
    """The lower-case words for an English one such as "luv" or "Saaad". Empty for one that means what it says.

    The voters' spelling also opens out contractions, which word lists hold as they are written.
    """
    lower = written.lower()
    if not written.isalpha() or lower in contractions("en") or lower in contraction_parts("en"):
        return []
    if lower in _FILLERS or " " in SHORT_FORMS.get(lower, ""):
        return []
    meant = standard_words(written).split()
    return [] if meant == [lower] else meant
