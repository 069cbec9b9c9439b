"""Screens authors round by round."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from ...errors import InputError
from ...file_format import Format
from .histories import History, writing_text
from .model import WRITINGS_SHOWN, ScreeningModel

STATE = Format("screening_state", 1)
_AUTHORS_AT_ONCE = 200
_KEYS_OF_A_THREAD = ("targetSubject", "submissionId", "comments")


class ScoredWriting(NamedTuple):
    """A writing's score on its own, and its number, from 1."""

    score: float
    number: int


@dataclass
class Subject:
    """`alert` is the number of writings read at the alert."""

    writings: int = 0
    last_number: int = -1
    score: float = 0.0
    alert: int | None = None
    highest: list[ScoredWriting] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.highest = [ScoredWriting(*pair) for pair in self.highest]  # JSON gives lists.


class _Writing(BaseModel):
    """An item of a round."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    nick: str
    number: int | None = None
    title: str | None = None
    content: str | None = None


def _checked(item: object, number: int) -> _Writing:
    place = f"item {number} of the round"
    if isinstance(item, Mapping) and any(key in item for key in _KEYS_OF_A_THREAD):
        raise InputError(f"{place} is a whole thread, as in eRisk 2025; only the rounds of 2019 to 2024 are supported")
    try:
        writing = _Writing.model_validate(item)
    except ValidationError as error:
        [key] = error.errors()[0]["loc"] or ["nick"]
        raise InputError(f'{place}: "{key}" is missing or of the wrong type') from None
    if writing.model_fields_set.isdisjoint(["title", "content"]):
        raise InputError(f'{place}: found neither "content" nor "title"')
    return writing


class Screener:
    """Holds each author's running counts, never their text. An alert is final."""

    def __init__(self, model: ScreeningModel) -> None:
        self.model = model
        self.subjects: dict[str, Subject] = {}
        self._sums: dict[str, np.ndarray] = {}

    def round(self, writings: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Takes eRisk's round and gives its answer. A writing whose `number` was already seen is passed over."""
        checked = [_checked(writing, number) for number, writing in enumerate(writings, 1)]
        batch: dict[str, str] = {}
        for writing in checked:
            nick, number = writing.nick, writing.number
            subject = self.subjects.setdefault(nick, Subject())
            if number is not None and number <= subject.last_number:
                continue
            if nick in batch or len(batch) == _AUTHORS_AT_ONCE:
                self._read(batch)
                batch = {}
            subject.last_number = subject.last_number + 1 if number is None else number
            batch[nick] = writing_text(writing.title, writing.content)
        self._read(batch)
        return [
            {"nick": nick, "decision": int(subject.alert is not None), "score": subject.score}
            for nick, subject in self.subjects.items()
        ]

    def _read(self, batch: dict[str, str]) -> None:
        if not batch:
            return
        counts = self.model.features.counts(list(batch.values())).toarray()
        for nick, row in zip(batch, counts, strict=True):
            self._sums[nick] = self._sums.get(nick, 0) + row
            self.subjects[nick].writings += 1
        writings = np.array([self.subjects[nick].writings for nick in batch])
        scores, alerts = self.model.judge(np.array([self._sums[nick] for nick in batch]), writings)
        for nick, score, alert, own in zip(batch, scores, alerts, self.model.own_scores(counts), strict=True):
            subject = self.subjects[nick]
            subject.score = round(float(score), 6)
            if alert and subject.alert is None:
                subject.alert = subject.writings
            if own >= 0:
                subject.highest = heapq.nlargest(
                    WRITINGS_SHOWN, [*subject.highest, ScoredWriting(float(own), subject.writings)]
                )

    def explain(self, nick: str) -> dict[str, list]:
        """The features and the writings, counted from 1, behind an author's latest score."""
        subject = self.subjects[nick]
        features = self.model.reasons(self._sums[nick], subject.writings) if subject.writings else []
        return {"features": features, "writings": [writing.number for writing in subject.highest]}

    def replay(self, histories: Sequence[History]) -> Iterator[int]:
        """Feeds each author's next writing in each round, and yields the number of rounds done after each."""
        for history in histories:
            self.subjects.setdefault(history.author, Subject())
        left, number = list(histories), 0
        while left := [history for history in left if number < len(history.writings)]:
            self.round([{"nick": h.author, "number": number, "content": h.writings[number]} for h in left])
            yield (number := number + 1)

    def save(self, path: str | Path) -> None:
        """One file, which takes the place of an earlier one only when it is whole."""
        description = {"model": self.model.fingerprint, "subjects": {k: asdict(v) for k, v in self.subjects.items()}}
        arrays = {"sums": np.array(list(self._sums.values()))}
        STATE.write_zip(STATE.pack(description | {"summed": list(self._sums)}, arrays, small=True), Path(path))

    @classmethod
    def resume(cls, model: ScreeningModel, path: str | Path) -> "Screener":
        saved, arrays = STATE.unpack(STATE.read_zip(Path(path)), str(path))
        if saved["model"] != model.fingerprint:
            raise InputError(f"{path}: this state was saved with another model")
        screener = cls(model)
        screener.subjects = {nick: Subject(**fields) for nick, fields in saved["subjects"].items()}
        screener._sums = dict(zip(saved["summed"], arrays["sums"], strict=True))
        return screener
