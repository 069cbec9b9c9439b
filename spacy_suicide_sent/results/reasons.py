"""Why a sentence has a label."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

RULE, LOOKUP = "rule", "lookup"

Evidence = dict[str, list[dict[str, Any]]]


class Reason(NamedTuple):
    """One voter's support for one label. Docs store these as plain rows, so a new field goes last.

    `rule` is a rule's id, or a learned rule in words. `offsets` are those of the words behind the vote. A reason
    that `decided` gives the label by itself, and any other only agrees. The lookup's has a `count` `of` so many lines.
    """

    label: str
    voter: str
    rule: str = ""
    offsets: Sequence[Sequence[int]] = ()
    decided: bool = False
    count: int = 0  # type: ignore[assignment]
    of: int = 0

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Reason":
        if len(row) == len(cls._fields):
            return cls._make(row)
        label, voter, detail, offsets = row  # As version 0.1 stored it.
        if voter == LOOKUP:
            return cls(label, voter, count=detail[0], of=detail[1])
        return cls(label, voter, detail, offsets)

    @classmethod
    def from_json(cls, label: str, reason: dict[str, Any], text: str, start: int) -> "Reason":
        """The reverse of `to_json`, for a sentence that starts at `start` in `text`."""
        found = ((text.find(words, start), len(words)) for words in reason.get("words", ()))
        offsets = [(at, at + length) for at, length in found if at >= 0]
        details = {key: reason[key] for key in ("rule", "decided", "count", "of") if key in reason}
        return cls(label, reason["voter"], offsets=offsets, **details)

    def to_json(self, text: str, offset: int = 0) -> dict[str, Any]:
        """As users see it, with the words cut from `text`, which starts at `offset` in the Doc."""
        reason: dict[str, Any] = {"voter": self.voter}
        if self.voter == LOOKUP:
            reason["count"], reason["of"] = self.count, self.of
        else:
            if self.rule:
                reason["rule"] = self.rule
            words = [text[start - offset : end - offset] for start, end in self.offsets if end > start]
            reason["words"] = list(dict.fromkeys(words))
        if self.decided:
            reason["decided"] = True
        return reason

    def shifted(self, characters: int) -> "Reason":
        return self._replace(offsets=[(start + characters, end + characters) for start, end in self.offsets])


def evidence_of(rows: Iterable[Sequence[Any]], text: str, offset: int = 0) -> Evidence:
    """Stored reasons as users see them, by label."""
    evidence: Evidence = {}
    for row in rows:
        reason = row if isinstance(row, Reason) else Reason.from_row(row)
        evidence.setdefault(reason.label, []).append(reason.to_json(text, offset))
    return evidence if len(evidence) < 2 else dict(sorted(evidence.items()))
