"""Predictions as what the note view shows."""

from dataclasses import dataclass

from spacy_suicide_sent.text.tokenising import make_doc
from spacy_suicide_sent.words.scores import WordScores

from ..corpus.docs import blank_pipeline
from ..corpus.records import Record
from ..formats.table_writer import reasons_in_words

_DETAIL_LENGTH = 60
_NOT_DETAILS = ("id", "text", "model", "model_provenance", "not_english", "covers", "training_weight")


@dataclass
class Tag:
    """`state` is "given", or against gold "extra" or "missed"."""

    label: str
    state: str
    score: float | None
    why: str


@dataclass
class Sentence:
    """`parts` is its text, cut at the words that have a score, with each such word's score and seed."""

    before: str
    parts: list[tuple[str, float, str]]
    tags: list[Tag]
    not_english: bool

    @property
    def has_error(self) -> bool:
        return any(tag.state != "given" for tag in self.tags)


@dataclass
class Note:
    name: str
    details: dict[str, str]
    not_english: bool
    sentences: list[Sentence]
    after: str

    @classmethod
    def of(cls, record: Record, number: int, table: WordScores | None = None) -> "Note":
        sentences, reached, covers = [], 0, record.covers
        for sentence, given, gold in zip(record.sentences, record.labels, record.gold, strict=True):
            states = {
                label: "given" if gold is None or label in gold or label not in (covers or [label]) else "extra"
                for label in given or ()
            }
            states |= {label: "missed" for label in gold or () if label not in states}
            scores, evidence = sentence.get("scores") or {}, sentence.get("evidence") or {}
            tags = [Tag(label, state, scores.get(label), _why(evidence, label)) for label, state in states.items()]
            start, end = sentence["start"], sentence["end"]
            sentences.append(
                Sentence(record.text[reached:start], _parts(record.text[start:end], table), tags, sentence.not_english)
            )
            reached = end
        details = {
            name: str(value)[:_DETAIL_LENGTH]
            for name, value in record.fields.items()
            if name not in _NOT_DETAILS and value not in (None, "") and not isinstance(value, list | dict)
        }
        name, foreign = str(record.fields.get("id", number)), bool(record.fields.get("not_english"))
        return cls(name, details, foreign, sentences, record.text[reached:].rstrip())


def _parts(text: str, table: WordScores | None) -> list[tuple[str, float, str]]:
    parts, reached = [], 0
    if table:
        tokens = table.score_tokens([make_doc(blank_pipeline(), text)])
        words = zip(tokens.row, tokens.offset.tolist(), tokens.end.tolist(), tokens.score.tolist(), strict=True)
        for row, start, end, score in words:
            if score and start >= reached:
                parts += [(text[reached:start], 0.0, ""), (text[start:end], score, table.seeds[row])]
                reached = end
    return [*parts, (text[reached:], 0.0, "")]


def _why(evidence: dict[str, list[dict]] | str, label: str) -> str:
    """A table keeps a sentence's evidence as one cell of words."""
    if isinstance(evidence, str):
        found = (part for part in evidence.split(" | ") if part.startswith(f"{label} ("))
        return next(found, "")[len(label) + 2 : -1]
    return reasons_in_words(evidence.get(label, ()))
