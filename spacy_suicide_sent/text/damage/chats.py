"""The time stamp and speaker that open each message of an exported chat."""

import re
from collections import Counter
from collections.abc import Iterator

from .edits import Edit

_DATE = r"(?:\d{1,4}(?:[./-]|\.\ )\d{1,2}(?:[./-]|\.\ )\d{1,4}\.?|\d{4}[年년]\ ?\d\d?[月월]\ ?\d\d?[日일])"
_DAY_HALF = r"(?:(?i:[ap]\.?\ ?m\b\.?)|[^\W\d\x00-\u024f]{1,5}\.?)"
_CLOCK = r"\d{1,2}(?:[:.]|\ ?h\ ?)\d\d(?:[:.]\d\d)?"
_TIME = rf"(?:{_DAY_HALF}\ ?)?\d{{1,2}}:\d\d(?::\d\d)?(?:\ ?{_DAY_HALF})?"
# Locales put words of their own around the time: "klo 21.15", "à 21:15", "9:15 da tarde", "下午9:15".
_WORDS = r"(?:\ ?[^\W\d]{1,12}(?![^\W\d])\.?){0,3}"
_FULL = rf"(?:{_DATE}[,،]?{_WORDS}\ ?{_CLOCK}{_WORDS}|{_CLOCK}{_WORDS},\ {_DATE})"
_NAME = r"[^\s:\[\]<>][^:\n\t\[\]<>]{0,47}"
_OPENINGS = [
    re.compile(rf"^\ {{0,3}}{opening}(?=\S)", re.VERBOSE | re.MULTILINE)
    for opening in (
        # WhatsApp on iOS and on Android, Telegram, Signal, IRC.
        rf"(?P<sure>[\[(](?:{_FULL}|{_TIME})[\])]\ (?:-\ )?|{_FULL}\ [-–]\ )(?:<?(?P<name>{_NAME})(?::|>)\ +)?",
        rf"(?:{_DATE}[,T]?\ ?)?{_TIME}(?!\ ?{_DAY_HALF}:),?[\ \t]+(?:-\ )?<?(?P<name>{_NAME})(?::\ |>\ |\t)\ *",
        rf"\[?(?P<name>{_NAME})\]?\ [\[(](?:{_FULL}|{_TIME})[\])]:?\ +",
    )
]
STAMP = re.compile(r"\d:\d\d|\d[./-]\d\d?[./-]\d")
_MOST_WORDS_IN_A_NAME = 4


def message_openings(text: str) -> Iterator[Edit]:
    """A new paragraph takes the place of each. A diary's "9:15 - I give up: ..." names no speaker, and stays."""
    if not STAMP.search(text):
        return
    openings = max((list(pattern.finditer(text)) for pattern in _OPENINGS), key=len)
    turns = Counter(opening["name"] for opening in openings if opening["name"])
    is_chat = len(turns) > 1 or any(count > 1 for count in turns.values())
    for opening in openings:
        name, is_sure = opening["name"], "sure" in opening.groupdict()
        if name and (turns[name] > 1 or ((is_sure or is_chat) and _is_name(name))):
            yield Edit(*opening.span(), "\n\n")
        elif opening.start() and (is_sure or is_chat):
            yield Edit(opening.start(), opening.start(), "\n")


def _is_name(written: str) -> bool:
    words = written.lstrip("~").split()  # WhatsApp's mark for someone who is not a contact.
    is_capitalised = not any(word[0].islower() or word == "I" for word in words)
    return len(words) == 1 or (is_capitalised and len(words) <= _MOST_WORDS_IN_A_NAME) or written.startswith("+")
