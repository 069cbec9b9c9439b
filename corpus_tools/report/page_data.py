"""Notes as the JSON that the page's script reads.

To keep a large page small, labels and columns go by their numbers, and empty values are left out.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from spacy_suicide_sent.schemes import Scheme

from ..formats.base import Fields
from .notes import Finding, Note, ShownSentence
from .reasons import marks

_TWO_UNITS_LONG = re.compile("[\U00010000-\U0010ffff]")


def _filled(**fields: Any) -> Fields:
    return {name: value for name, value in fields.items() if value}


def _script_offsets(text: str) -> Callable[[int], int]:
    """JavaScript counts an emoji as two characters, where Python counts one."""
    wide = [found.start() for found in _TWO_UNITS_LONG.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)


class _Encoder:
    def __init__(self, scheme: Scheme) -> None:
        self._labels = {label.name: number for number, label in enumerate(scheme.labels)}
        self.columns: dict[str, int] = {}

    def _details(self, details: dict[str, str]) -> dict[str, str]:
        return {str(self.columns.setdefault(name, len(self.columns))): value for name, value in details.items()}

    def _finding(self, finding: Finding, text: str) -> Fields:
        why, offset = finding.explanation, _script_offsets(text)
        marked = [[offset(mark.start), offset(mark.end)] for mark in marks(text, why.words)]
        always = {"label": self._labels[finding.label], "outcome": finding.outcome, "score": finding.score}
        return always | _filled(
            threshold=finding.threshold,
            isNear=finding.is_near,
            standing=why.standing,
            reasons=why.reasons,
            marks=marked,
        )

    def _sentence(self, sentence: ShownSentence) -> Fields:
        offset = _script_offsets(sentence.text)
        fields = {"text": sentence.text} | _filled(
            before=sentence.before,
            details=self._details(sentence.details),
            findings=[self._finding(finding, sentence.text) for finding in sentence.findings],
            notEnglish=sentence.not_english,
            scoredWords=[
                [offset(word.start), offset(word.end), round(word.score, 2), word.seed]
                for word in sentence.scored_words
            ],
            problem=sentence.problem,
            key=sentence.key,
            row=sentence.row,
        )
        return fields if sentence.gold is None else fields | {"gold": [self._labels[name] for name in sentence.gold]}

    def note(self, note: Note) -> Fields:
        details = self._details(note.details)
        sentences = list(map(self._sentence, note.sentences))
        return {"name": note.name, "details": details, "sentences": sentences} | _filled(after=note.after)


def page_data(notes: list[Note], scheme: Scheme) -> Fields:
    encoder = _Encoder(scheme)
    encoded = list(map(encoder.note, notes))
    labels = [
        {"name": label.name, "code": label.code, "definition": label.definition, "colour": scheme.colour_of(label.name)}
        for label in scheme.labels
    ]
    return {"labels": labels, "columns": list(encoder.columns), "notes": encoded}
