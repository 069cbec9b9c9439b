"""A trained screening model, and its files."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array, sigmoid
from ...file_format import Format, part_of, write_files
from ...labelling import model_files as storage
from ...words.scores import FORMAT as WORD_FORMAT
from ...words.scores import WordScores
from ..markers import StyleCounter
from ..spelling_counts import WORDS
from .features import AuthorFeatures
from .feelings import Feelings
from .histories import History
from .paragraph_vectors import ParagraphVectors
from .scorers import KINDS, Scorer

FORMAT = Format("screening", 2)
FILES = {name for kind in (FORMAT, storage.FORMAT, WORD_FORMAT) for name in (kind.description, kind.arrays)}
FEATURES_SHOWN, WRITINGS_SHOWN = 5, 3
_WRITINGS_AT_ONCE = 500
_FEATURE_SETTINGS = ("terms", "self_words", "rate_power")


class _Opinion(NamedTuple):
    """For each author: the most confident scorer's number and logit, and whether any may give an alert yet."""

    scorer: Array
    logit: Array
    may_alert: Array


class Judgement(NamedTuple):
    scores: Array
    decisions: Array


class Reason(NamedTuple):
    feature: str
    contribution: float


@dataclass
class ScreeningModel:
    """`threshold` is for a whole history, and `alert_threshold` for one that is judged again after each writing."""

    system: str
    features: AuthorFeatures
    scorers: list[Scorer]
    threshold: float = 0.5
    alert_threshold: float = 0.5

    def _opinion(self, profiles: Array, writings: Array | None) -> _Opinion:
        logits = np.column_stack([scorer.logits(profiles) for scorer in self.scorers])
        seen = np.full(len(profiles), np.inf) if writings is None else writings
        has_read_enough = seen[:, None] >= [scorer.min_writings for scorer in self.scorers]
        may_alert = has_read_enough.max(axis=1)
        is_heard = has_read_enough | ~may_alert[:, None]
        chosen = np.where(is_heard, np.abs(logits), -1).argmax(axis=1)
        return _Opinion(chosen, logits[np.arange(len(logits)), chosen], may_alert)

    def judge(self, sums: Array, writings: Array | None = None) -> Judgement:
        """The decisions are alerts after so many `writings`, or without them decisions on whole histories."""
        opinion = self._opinion(self.features.profiles(sums), writings)
        scores, threshold = sigmoid(opinion.logit), self.threshold if writings is None else self.alert_threshold
        return Judgement(scores, (scores >= threshold) & opinion.may_alert & (sums[:, WORDS] > 0))

    def reasons(self, total: Array, writings: int | None = None) -> list[Reason]:
        """The features that move one author's logit most, and by how much."""
        profile = self.features.profiles(total[None])
        chosen = self._opinion(profile, None if writings is None else np.array([writings])).scorer[0]
        contributions = self.scorers[chosen].contributions(profile[0])
        strongest = (-np.abs(contributions)).argsort(kind="stable")[:FEATURES_SHOWN]
        return [
            Reason(self.features.names[i], round(float(contributions[i]), 3)) for i in strongest if contributions[i]
        ]

    def own_scores(self, counts: Array) -> Array:
        """Each writing's score on its own, or -1 for an empty one."""
        return np.where(counts[:, WORDS] > 0, self.judge(counts).scores, -1)

    def counted(self, history: History) -> Iterator[Array]:
        """The counts of an author's writings, a few hundred rows at a time."""
        for start in range(0, len(history.writings), _WRITINGS_AT_ONCE):
            yield self.features.counts(history.writings[start : start + _WRITINGS_AT_ONCE]).toarray()

    def predict(self, histories: Sequence[History]) -> Iterator[dict[str, Any]]:
        """For each whole history: the score, the decision, and the features and writings (from 1) behind them."""
        for history in histories:
            total, own = np.zeros(len(self.features.names), np.float32), []
            for counts in self.counted(history):
                total += counts.sum(axis=0)
                own += self.own_scores(counts).tolist()
            [score], [decision] = self.judge(total[None])
            highest = sorted((i for i, value in enumerate(own) if value >= 0), key=own.__getitem__, reverse=True)
            yield {
                "author": history.author,
                "score": round(float(score), 6),
                "decision": int(decision),
                "features": self.reasons(total),
                "writings": [number + 1 for number in highest[:WRITINGS_SHOWN]],
            }

    def trajectory(self, history: History) -> tuple[Array, Array]:
        """The score after each writing, and whether an alert has been given by then."""
        total, seen, parts = np.float32(0), 0, [Judgement(np.zeros(0), np.zeros(0, bool))]
        for counts in self.counted(history):
            sums = total + counts.cumsum(axis=0)
            parts.append(self.judge(sums, seen + 1 + np.arange(len(sums))))
            total, seen = sums[-1], seen + len(sums)
        scores, alerts = map(np.concatenate, zip(*parts, strict=True))
        return scores, np.maximum.accumulate(alerts)

    @cached_property
    def fingerprint(self) -> str:
        """Ties a saved state to its model."""
        parts = (np.asarray(value).tobytes() for scorer in self.scorers for value in vars(scorer).values())
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def save(self, folder: Path) -> None:
        """With the word lists and models that it reads, so that a later release cannot change its scores."""
        features, scorers = self.features, []
        arrays = {"idf": features.idf, "prior": features.prior}
        for number, scorer in enumerate(self.scorers):
            arrays |= {f"scorer{number}/{key}": v for key, v in vars(scorer).items() if isinstance(v, Array)}
            scorers.append({"kind": type(scorer).__name__, "bias": scorer.bias, "min_writings": scorer.min_writings})
        if features.paragraphs:
            arrays |= {f"paragraphs/{key}": value for key, value in features.paragraphs.arrays.items()}
        description = {
            **{key: getattr(self, key) for key in ("system", "threshold", "alert_threshold")},
            "scorers": scorers,
            "feelings": bool(features.feelings),
            **{key: getattr(features, key) for key in _FEATURE_SETTINGS},
            "dictionaries": features.counter.to_json(),
        }
        write_files(FORMAT.pack(description, arrays), folder)
        if features.feelings:
            write_files(storage.to_files(features.feelings.emotions) | features.feelings.word_scores.to_files(), folder)

    @classmethod
    def load(cls, name: str | Path) -> "ScreeningModel":
        folder = FORMAT.folder(str(name), "a folder made by screen train")
        saved, arrays = FORMAT.unpack(FORMAT.read(folder), str(name))
        features = AuthorFeatures(
            StyleCounter.from_json(saved["dictionaries"]),
            idf=arrays["idf"],
            prior=arrays["prior"],
            **{key: saved[key] for key in _FEATURE_SETTINGS},
        )
        if saved["feelings"]:
            table = WordScores.from_files(WORD_FORMAT.read(folder), str(name))
            features.feelings = Feelings(storage.read_model(folder), table)
        if paragraphs := part_of(arrays, "paragraphs"):
            features.paragraphs = ParagraphVectors(saved["terms"], paragraphs)
        scorers = [
            KINDS[fields.pop("kind")](**fields | part_of(arrays, f"scorer{number}"))
            for number, fields in enumerate(saved["scorers"])
        ]
        return cls(saved["system"], features, scorers, saved["threshold"], saved["alert_threshold"])
