"""A blank English pipeline that gives spaCy's own tokens sooner."""

from collections.abc import Iterable

from spacy.lang.en import English, EnglishDefaults


def _only_where(condition: str, patterns: Iterable | None) -> list[str]:
    return [f"{condition}(?:{'|'.join(filter(None, patterns or ()))})"]


class _Defaults(EnglishDefaults):
    # spaCy tries a hundred patterns at every letter of a word. Hardly any can start there: only a prefix such as
    # "US$", and a unit after a digit.
    prefixes = _only_where("(?![a-z])", EnglishDefaults.prefixes)
    suffixes = _only_where("(?!(?<![0-9])[A-Za-z])", EnglishDefaults.suffixes)
    infixes = _only_where("(?![A-Za-z])", EnglishDefaults.infixes)


class QuickEnglish(English):
    Defaults = _Defaults
