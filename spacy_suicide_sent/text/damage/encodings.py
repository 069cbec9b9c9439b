"""Characters that were escaped, or decoded with the wrong encoding."""

import html
import re
import sys
from collections.abc import Iterator
from html.entities import html5

from .edits import Edit, substitutions

_ENTITY = re.compile(
    r"&(?P<doubled>(?:amp;|AMP;|#0?38;)*)(?P<name>#\d{1,7};?|(?:#[xX][\da-fA-F]{1,6}|[A-Za-z\d]{2,31});)?"
)
# As R, Python, JSON and Excel write a character.
_CODE = re.compile(
    r"<U\+([\dA-F]{4,8})>|<([89a-f][\da-f])>|\\x([89a-f][\da-f])|_x(000[9AD])_|\\U(000[\da-fA-F]{5})"
    r"|(?P<utf16>(?:\\u[\da-fA-F]{4})+)"
)
# Not where a backslash may be part of a path or stand for a slash.
_WRITTEN_LINE_BREAKS = re.compile(r"\\(?:r\\n|n(?:\\n)+|n(?![a-z])|(?<=[.,!?]\\)n)")

# How UTF-8 starts when read as Windows-1252, Latin-1, Mac Roman or Windows-1251.
MOJIBAKE = re.compile(r"[ÂÃ]|[ÄÅÎÏÐÑØÙâïð][\x80-\xbf\u0152-\u02dc\u2013-\u2122]|‚Ä|√[^\x00-\x7f]|¬†|вЂ")
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]{1,240}")
# Windows-1252 has no character for the last byte of a closing quote.
_CUT_QUOTE = re.compile(r'â€(?:[?\ufffd]|(?P<dash>")|(?![^\x00-\x7f]))')

_NOT_AN_APOSTROPHE = r"""(?:â?[?\ufffd]{1,3}|[âíÕÆ;"\x1a]|''|ΓÇÖ)"""
_GARBLED_CONTRACTION = re.compile(
    rf"""\b(?:(?:ca|wo|ai|do|does|did|is|are|was|were|has|have|had|could|would|should|must)n({_NOT_AN_APOSTROPHE})t
    |(?:i|you|he|she|it|we|they|that|there|what|who|let)({_NOT_AN_APOSTROPHE})(?:m|s|d|re|ve|ll))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_A_CLITIC = re.compile(r"""[?\ufffdâíÕÆÖ;"\x1a'](?<!\w')(?:[tmsdTMSD]|re|ve|ll|RE|VE|LL)\b""")
_LOST_MARK = re.compile(r"(?P<apostrophe>(?<=\w)\ufffd{1,3}(?=s\b))|\ufffd+")


def entities(text: str) -> Iterator[Edit]:
    def unescaped(match: re.Match) -> str | None:
        name = match["name"] or ""
        return html.unescape(f"&{name}") if name.startswith("#") or name in html5 else f"&{name}"

    return substitutions(_ENTITY, text, unescaped)


def character_codes(text: str) -> Iterator[Edit]:
    def character(match: re.Match) -> str | None:
        if match["utf16"]:
            return bytes.fromhex(match["utf16"].replace("\\u", "")).decode("utf-16-be", "replace")
        code = int(next(filter(None, match.groups())), 16)
        return "\ufffd" if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF else chr(code)

    return substitutions(_CODE, text, character)


def written_line_breaks(text: str) -> Iterator[Edit]:
    return substitutions(_WRITTEN_LINE_BREAKS, text, lambda match: "\n" * match.group().count("n"))


def cut_quotes(text: str) -> Iterator[Edit]:
    return substitutions(_CUT_QUOTE, text, lambda match: "—" if match["dash"] else "”")


def mojibake(text: str) -> Iterator[Edit]:
    """Run by run, because a text that was pasted together is often garbled only in parts."""

    def decoded(run: re.Match) -> str | None:
        if not MOJIBAKE.search(run.group()):
            return None
        from ftfy import fix_encoding

        # ftfy judges a run by its neighbours too.
        before, after = text[max(run.start() - 1, 0) : run.start()], text[run.end() : run.end() + 1]
        return fix_encoding(before + run.group() + after).removeprefix(before).removesuffix(after)

    if MOJIBAKE.search(text):
        yield from substitutions(_NON_ASCII_RUN, text, decoded)


def garbled_apostrophes(text: str) -> Iterator[Edit]:
    if _BEFORE_A_CLITIC.search(text):
        for match in _GARBLED_CONTRACTION.finditer(text):
            yield Edit(*match.span(match.lastindex or 0), "'")


def lost_marks(text: str) -> Iterator[Edit]:
    """What a decoder could not read was most often a curly quote."""
    if "\ufffd" in text:
        yield from substitutions(_LOST_MARK, text, lambda match: "'" if match["apostrophe"] else '"')
