"""The style counts that need no word list."""

import re

from ..dictionaries.tokens import WORD

_MARKS = {
    "period": ".…",
    "comma": ",",
    "colon": ":",
    "semicolon": ";",
    "question_mark": "?",
    "exclamation_mark": "!",
    "dash": "-–—",
    "quote": '"“”„«»',
    "apostrophe": "'‘",
    "parenthesis": "()[]",
}
_MARK_NAMES = {mark: name for name, marks in _MARKS.items() for mark in marks}
NAMES = (
    *("word_count", "sentences", "distinct_words", "lexical_diversity", "long_words", "punctuation"),
    *(*_MARKS, "other_punctuation", "emoji"),
)
WORDS, SENTENCES, DISTINCT_WORDS, UNREPEATED_WORDS = map(NAMES.index, NAMES[:4])

# Tokens that no text can hold, since they have a space.
TEXT_START, _SENTENCE_END, _FACE = " start", " end", " face"

_LONGEST_SHORT_WORD = 6
_EMOJI = re.compile(r"[\U0001f300-\U0001f3fa\U0001f400-\U0001faff\u2600-\u27bf\u2b50]")
_EMOTICON = re.compile(r"[:;=]['-]?[()DPp/]+|<3+")
_ENDS_SENTENCE = re.compile(r"""(?<!\b[Mm]r)(?<!\b[Mm]rs)(?<!\b[Mm]s)(?<!\b[Dd]r)[.!?…]["”»')\]]{0,3}$""")


def implied_tokens(chunk: str) -> list[str]:
    """What some text without white space stands for as a whole: a face, or the end of a sentence."""
    face = [_FACE] if _EMOTICON.fullmatch(chunk) else []
    return [*face, _SENTENCE_END] if _ENDS_SENTENCE.search(chunk[-8:]) else face


def counts_of(token: str) -> list[str]:
    """The names of the counts that a token adds one to."""
    if WORD.match(token):
        is_long = sum(map(str.isalpha, token)) > _LONGEST_SHORT_WORD
        return ["word_count", *["apostrophe", "punctuation"] * token.count("'"), *(["long_words"] if is_long else [])]
    if token == _FACE or _EMOJI.match(token):
        return ["emoji"]
    if token in _MARK_NAMES or (len(token) == 1 and token.isascii() and token.isprintable()):
        return ["punctuation", _MARK_NAMES.get(token, "other_punctuation")]
    return ["sentences"] if token == _SENTENCE_END else []
