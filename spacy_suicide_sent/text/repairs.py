"""Text as it was meant, without the damage of encodings, markup, styling and masks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..arrays import Array
from .damage import broken_words, characters, chats, encodings, markup
from .damage.edits import Edit, before_edits, edited

# Clean English needs no others, so most steps can pass it by.
_RARE_CHARACTER = re.compile("[^\x00-\x7f‘’“”–—…]")


@dataclass(frozen=True)
class _Step:
    find_edits: Callable[[str], Iterator[Edit]]
    needs_one_of: str = ""
    needs_rare_character: bool = False

    def may_apply(self, text: str) -> bool:
        if self.needs_rare_character:
            return not text.isascii() and _has_rare_character(text)
        return not self.needs_one_of or any(map(text.__contains__, self.needs_one_of))


@lru_cache(maxsize=1)
def _has_rare_character(text: str) -> bool:
    return _RARE_CHARACTER.search(text) is not None


# In the reverse of the order in which text is damaged: typed, marked up, encoded, escaped.
_STEPS = (
    _Step(encodings.entities, "&"),
    _Step(encodings.character_codes, "<\\_"),
    _Step(encodings.written_line_breaks, "\\"),
    _Step(encodings.cut_quotes, "â"),
    _Step(encodings.mojibake, needs_rare_character=True),
    _Step(characters.styled_and_invisible, needs_rare_character=True),
    _Step(characters.combining_marks, needs_rare_character=True),
    _Step(characters.zero_width_spaces, needs_rare_character=True),
    _Step(markup.html_tags, "<"),
    _Step(markup.backslash_escapes, "\\"),
    _Step(chats.message_openings, "0123456789"),
    _Step(markup.links, "]"),
    _Step(markup.quotes_and_headings, ">#"),
    _Step(markup.spoilers_and_superscripts, "<>^"),
    _Step(markup.emphasis, "*_~|"),
    _Step(characters.look_alikes, needs_rare_character=True),
    _Step(encodings.garbled_apostrophes),
    _Step(broken_words.masks),
    _Step(broken_words.dotted_words, "."),
    _Step(broken_words.digits_for_sounds, "1248"),
    _Step(broken_words.kms),
    _Step(markup.lone_bold_marks, "*"),
    _Step(encodings.lost_marks, needs_rare_character=True),
    _Step(broken_words.line_end_hyphens, "-"),
)

# Signs of damage that a tokenizer may cut up, or that only the text around a token can confirm.
_SIGNS = re.compile(
    "|".join(
        [
            r"[&*_~|\\<>#^\x85√]|\]\(|[A-Za-z]-$",
            *(pattern.pattern for pattern in (chats.STAMP, encodings.MOJIBAKE, characters.LOOKS_LATIN)),
        ]
    )
)


class Repair:
    """A text without the damage that reaches beyond one word's letters, and the way back to its offsets."""

    def __init__(self, written: str) -> None:
        self.text = written
        self._rounds: list[list[Edit]] = []
        for step in () if _is_plain_word(written) else _STEPS:
            if step.may_apply(self.text) and (edits := list(step.find_edits(self.text))):
                self.text = edited(self.text, edits)
                self._rounds.append(edits)

    def as_written(self, start: Array, end: Array) -> tuple[Array, Array]:
        """The offsets in the written text of some ranges of `text`."""
        for edits in reversed(self._rounds):
            start, end = before_edits(edits, start, end)
        return start, end


def may_be_damaged(token: str) -> bool:
    """Whether a text that holds this token is worth trying to repair."""
    if _is_plain_word(token):
        return False
    return bool(_SIGNS.search(token)) or (not token.isspace() and Repair(token).text != token)


def _is_plain_word(text: str) -> bool:
    return text.isascii() and text.isalpha() and text.lower() != "kms"


def repaired(text: str) -> str:
    """`text` as it was meant. Contractions and most slang stay, because they are the writer's style."""
    text = Repair(text).text
    return edited(text, list(broken_words.misspellings(text)))
