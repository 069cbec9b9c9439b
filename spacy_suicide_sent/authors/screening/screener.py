"""Screens authors round by round."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ...file_format import Format
from .histories import History, writing_text
from .model import WRITINGS_SHOWN, ScreeningModel

STATE = Format("screening_state", 1)
_AUTHORS_AT_ONCE = 200


@dataclass
class Subject:
    """`alert` is the number of writings read at the alert. `highest` pairs own scores with writings, from 1."""

    writings: int = 0
    last_number: int = -1
    score: float = 0.0
    alert: int | None = None
    highest: list[list] = field(default_factory=list)


def _checked(writing: Any, number: int) -> Mapping[str, Any]:
    kinds: dict[str, Any] = {"nick": str | int, "number": int | None, "title": str | None, "content": str | None}
    for key, kind in kinds.items():
        if not (isinstance(writing, Mapping) and isinstance(writing.get(key), kind)):
            raise InputError(f'item {number} of the round: "{key}" is missing or of the wrong type')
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
            nick, number = str(writing["nick"]), writing.get("number")
            subject = self.subjects.setdefault(nick, Subject())
            if number is not None and number <= subject.last_number:
                continue
            if nick in batch or len(batch) == _AUTHORS_AT_ONCE:
                self._read(batch)
                batch = {}
            subject.last_number = subject.last_number + 1 if number is None else number
            batch[nick] = writing_text(writing.get("title"), writing.get("content"))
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
            subject.score, subject.alert = (
                round(float(score), 6),
                subject.alert or (subject.writings if alert else None),
            )
            if own >= 0:
                subject.highest = heapq.nlargest(WRITINGS_SHOWN, [*subject.highest, [float(own), subject.writings]])

    def explain(self, nick: str) -> dict[str, list]:
        """The features and the writings, counted from 1, behind an author's latest score."""
        subject = self.subjects[nick]
        features = self.model.reasons(self._sums[nick], subject.writings) if subject.writings else []
        return {"features": features, "writings": [number for _, number in subject.highest]}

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
        description = {"model": self.model.stamp, "subjects": {k: asdict(v) for k, v in self.subjects.items()}}
        arrays = {"sums": np.array(list(self._sums.values()))}
        STATE.write_zip(STATE.pack(description | {"summed": list(self._sums)}, arrays, small=True), Path(path))

    @classmethod
    def resume(cls, model: ScreeningModel, path: str | Path) -> "Screener":
        saved, arrays = STATE.unpack(STATE.read_zip(Path(path)), str(path))
        if saved["model"] != model.stamp:
            raise InputError(f"{path}: this state was saved with another model")
        screener = cls(model)
        screener.subjects = {nick: Subject(**fields) for nick, fields in saved["subjects"].items()}
        screener._sums = dict(zip(saved["summed"], arrays["sums"], strict=True))
        return screener
