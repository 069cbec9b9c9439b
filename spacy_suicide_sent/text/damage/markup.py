"""Markdown and simple HTML."""

import re
from collections import defaultdict
from collections.abc import Iterator

from .edits import Edit, substitutions

_TAG = re.compile(
    r"""</?(?:(?P<line>br)|(?P<block>p|div|li|ul|ol|h[1-6]|hr|blockquote|pre|table|tr|html|body)|(?P<cell>t[dh])
    |a|b|i|u|s|em|strong|span|font|del|ins|strike|sub|sup|small|big|mark|code|img|center|wbr|tbody|thead)
    (?:\s+[\w-]+=[^<>]*|\s?/?)>(?(line)(?:\r?\n)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_ESCAPE = re.compile(r"\\+(?:(?=[!-/:-@\[\]-`{-~])|(?=\r?\n)|(?P<other>))")
_LINK = re.compile(
    r"""\[(?P<text>[^\[\]]+)\]\((?:https?://|www\.|mailto:|[/\#])[^\s()]*(?:\([^\s()]*\)[^\s()]*)?(?:\ "[^"\n]*")?\)""",
    re.VERBOSE,
)
# Not a hashtag, "#1", ">5" or a face such as ">:(".
_QUOTE_OR_HEADING = re.compile(
    r"^[ \t]{0,3}(?:(?:>(?![.:_]+[<(]|[<\d=!])[ \t]{0,3})+(?:#{1,6}[ \t]+)?|#{1,6}[ \t]+(?=\S)|#{2,6}(?=[^\W\d]))",
    re.MULTILINE,
)
_SPOILER_OR_SUPERSCRIPT = re.compile(r">!(?=\w| \w)|!<(?!3)|\^(?<![\w^]\^)\^*(?=[A-Za-z]{2}|[Ia]\b)")
_DELIMITER = re.compile(r"\*\**|__*|~~*|\|\|+|\n[ \t\r]*\n")  # `re` finds "__*" far sooner than "_+".
_LONGEST_DELIMITER = 3
_LONE_BOLD = re.compile(r"\*(?<!\*\*)(?:\*\*?(?=[^\W\d])|(?<=[\w.,:!?]\*)\*\*?(?![*\d]))")


def html_tags(text: str) -> Iterator[Edit]:
    spacing = {"line": "\n", "block": "\n\n", "cell": " "}
    return substitutions(_TAG, text, lambda tag: spacing.get(tag.lastgroup or "", ""))


def backslash_escapes(text: str) -> Iterator[Edit]:
    return substitutions(_ESCAPE, text, lambda match: "" if match["other"] is None else None)


def links(text: str) -> Iterator[Edit]:
    for link in _LINK.finditer(text):
        yield Edit(link.start(), link.start("text"), "")
        yield Edit(link.end("text"), link.end(), "")


def quotes_and_headings(text: str) -> Iterator[Edit]:
    return substitutions(_QUOTE_OR_HEADING, text, "")


def spoilers_and_superscripts(text: str) -> Iterator[Edit]:
    return substitutions(_SPOILER_OR_SUPERSCRIPT, text, "")


def emphasis(text: str) -> Iterator[Edit]:
    """Marks that pair up within a paragraph. Any other is a bullet, a footnote, a mask or a blank to fill in."""
    paired: list[Edit] = []
    open_marks: dict[str, list[Edit]] = defaultdict(list)
    for run in _DELIMITER.finditer(text):
        mark, (start, end) = run.group()[0], run.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        if mark == "\n":
            open_marks.clear()
        elif end - start > _LONGEST_DELIMITER:
            continue
        elif open_marks[mark] and not before.isspace() and not after.isalnum():
            paired += [open_marks[mark].pop(), Edit(start, end, "")]
        elif not after.isspace() and not before.isalnum():
            open_marks[mark].append(Edit(start, end, ""))
    return iter(sorted(paired))


def lone_bold_marks(text: str) -> Iterator[Edit]:
    """Those whose partner is in another sentence or paragraph."""
    return substitutions(_LONE_BOLD, text, "")
