"""Words as dictionary methods count them: a contraction is one word, and a hyphen parts two."""

import re
import unicodedata

_LETTER = r"(?:[^\W_][\u0300-\u036f]*)"
WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTER}+(?:['’ʼ]{_LETTER}+)*")
_TOKEN = re.compile(rf"{WORD.pattern}|(?!(?<=\w)-\w)\S")
_TERM_PART = re.compile(rf"\*?(?:{WORD.pattern})(?:\*\w+)*\*?|(?!(?<=[\w*])-\w)\S")
_LINK = re.compile(r"[(\[]?(?:https?://|www\.)")
_SAME_LETTER = str.maketrans("’ʼё", "''е")
_OTHER_APOSTROPHE = re.compile(r"(?<=\w)[‘`´](?=\w)")


def folded(text: str) -> str:
    """In lower case, with one spelling for each letter and for the apostrophe."""
    return _OTHER_APOSTROPHE.sub("'", unicodedata.normalize("NFC", text).lower()).translate(_SAME_LETTER)


def words_of(text: str) -> list[str]:
    return WORD.findall(folded(text))


def tokens_of(chunk: str) -> list[str]:
    """The words and marks of some text that holds no white space. A link is the word "url"."""
    return ["url"] if _LINK.match(chunk) else _TOKEN.findall(folded(chunk))


def term_of(written: str) -> str:
    """A dictionary's term with a space between its tokens, each of which may hold a `*`."""
    return " ".join(_TERM_PART.findall(folded(written)))
