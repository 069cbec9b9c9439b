"""The native corpus record. The format is in docs/formats.md."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

from .provenance import PROVENANCE, Provenance, provenance_in

MOST_CHARACTERS = 1_000_000
ANSWERS = "label_answers"
_ANSWER = re.compile(r"(?:^|;)([^;]+): (yes|no)(?=;|$)")
# Predictions that bear one of these names are known by it, even when someone has cut out their scores.
OUR_MODELS = ("default", "fast", "encoder", "constructs", "rules", "tuned", "paper-1", "paper-2", "paper-3")


class _SentenceFields(BaseModel):
    model_config = ConfigDict(strict=True)
    start: int = Field(ge=0)
    end: int
    labels: list[str] | None = None
    gold: list[str] | None = None


class _RecordFields(BaseModel):
    model_config = ConfigDict(strict=True)
    text: str
    sentences: list[_SentenceFields] | None = None
    covers: list[str] | None = None
    training_weight: float = Field(1, gt=0, le=1000)


def source_name(name: str, taken: Mapping[str, Any]) -> str:
    """What a user's field is called when we need its name."""
    name = f"source_{name}"
    return source_name(name, taken) if name in taken else name


def is_prediction(fields: Mapping[str, Any]) -> bool:
    """A `model` key alone may be the user's own, such as a make of phone. Ours comes with a model's results."""
    if not isinstance(model := fields.get("model"), str):
        return False
    if sentences := fields.get("sentences"):
        return model in OUR_MODELS or any("scores" in sentence or "evidence" in sentence for sentence in sentences)
    return sentences == [] or "sentence_count" in fields  # An empty text, or a row of totals.


def with_model_key_freed(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields, with a `model` of the user's own as `source_model`, where annotating will not overwrite it."""
    if "model" not in fields or is_prediction(fields):
        return fields
    return {source_name(key, fields) if key == "model" else key: value for key, value in fields.items()}


def _cleaned(labels: list[str] | None) -> list[str] | None:
    return labels and sorted(set(map(clean_label, labels)))


@dataclass(slots=True, eq=False)
class Sentence(Mapping[str, Any]):
    """A typed view of one of a record's sentences. As a mapping it gives the JSON object's keys, the user's too."""

    fields: dict[str, Any]
    is_predicted: bool = False
    in_foreign_record: bool = False
    record_answers: Any = None  # A table keeps a value with the record when all its sentences have it.

    @property
    def start(self) -> int:
        return self.fields["start"]

    @property
    def end(self) -> int:
        return self.fields["end"]

    @property
    def labels(self) -> list[str] | None:
        """None where it is unlabelled."""
        return _cleaned(self.fields.get("labels"))

    @property
    def gold(self) -> list[str] | None:
        """The same, but never a model's predictions."""
        return _cleaned(self.fields.get("gold" if self.is_predicted else "labels"))

    @property
    def answers(self) -> dict[str, bool]:
        """Whether it has each of the labels that someone was asked about. Such a sentence is still unlabelled."""
        written = self.fields.get(ANSWERS) or self.record_answers or ""
        return {clean_label(label): answer == "yes" for label, answer in _ANSWER.findall(str(written))}

    def record_answer(self, label: str, has_it: bool) -> None:
        answers = sorted((self.answers | {label: has_it}).items())
        self.fields[ANSWERS] = "; ".join(f"{name}: {'yes' if answer else 'no'}" for name, answer in answers)

    @property
    def scores(self) -> dict[str, float]:
        return self.fields.get("scores") or {}

    @property
    def evidence(self) -> dict[str, list[dict[str, Any]]] | str:
        """Each label's reasons. A table keeps them only in words."""
        return self.fields.get("evidence") or {}

    @property
    def not_english(self) -> bool:
        return self.in_foreign_record or bool(self.fields.get("not_english"))

    def __getitem__(self, key: str) -> Any:
        return self.fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)


def sentences_in(fields: Mapping[str, Any]) -> list[Sentence]:
    predicted, foreign = is_prediction(fields), bool(fields.get("not_english"))
    return [Sentence(sentence, predicted, foreign, fields.get(ANSWERS)) for sentence in fields.get("sentences") or ()]


@dataclass
class Record:
    """`fields` is the JSON object. `place` is its file and line, for messages.

    Records that are parts of one document, as the scattered rows of a sorted table are, share `part_of`.
    `blank_label_cells` counts the sentences that have no emotion only because their cell was left blank.
    """

    fields: dict[str, Any]
    place: str
    part_of: str | None = None
    blank_label_cells: int = 0

    def __post_init__(self) -> None:
        try:
            _RecordFields.model_validate(self.fields)
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(map(str, problem["loc"]))
            cause = "must be a JSON object" if problem["type"] == "model_type" else problem["msg"].lower()
            raise InputError(f"{self.place}: {field or 'the record'}: {cause}") from None
        if len(self.text) > MOST_CHARACTERS:
            raise InputError(f"{self.place}: the text is over the limit of {MOST_CHARACTERS:,} characters")
        try:
            self.text.encode()
        except UnicodeEncodeError as error:
            raise InputError(f"{self.place}: text: character {error.start} is half of a surrogate pair") from None
        reached = 0
        for number, sentence in enumerate(self.fields.get("sentences") or ()):
            if not reached <= sentence["start"] <= sentence["end"] <= len(self.text):
                raise InputError(f"{self.place}: sentences.{number}: offsets must be in order and inside the text")
            if not all(label.strip() for label in sentence.get("labels") or ()):
                raise InputError(f"{self.place}: sentences.{number}: a label is empty")
            reached = sentence["end"]
        self.fields = with_model_key_freed(self.fields)

    @property
    def text(self) -> str:
        return self.fields["text"]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_in(self.fields)

    @property
    def is_prediction(self) -> bool:
        return is_prediction(self.fields)

    @property
    def provenance(self) -> Provenance | None:
        """None for gold, and for predictions that do not say."""
        return provenance_in(self.fields.get(PROVENANCE)) if self.is_prediction else None

    @property
    def covers(self) -> list[str] | None:
        covers = self.fields.get("covers")
        return covers and [clean_label(label) for label in covers]

    def key_of(self, column: str) -> str | None:
        """The field that a name in any case stands for, if the record has it."""
        for wanted in (column.lower(), f"source_{column.lower()}"):
            for name in self.fields:
                if name.lower() == wanted:
                    return name
        return None

    def value(self, column: str) -> Any:
        if (key := self.key_of(column)) is None:
            raise InputError(f'{self.place}: no field or column named "{column}"')
        return self.fields[key]

    def group(self, column: str | None) -> str:
        """What must stay together in folds and resamples: the document, or all with its value in `column`."""
        value = self.value(column) if column else None
        return (self.part_of or self.place) if value in (None, "") else f"{column} {str(value).strip()}"

    @property
    def labels(self) -> list[list[str] | None]:
        """Each sentence's labels, or None where it is unlabelled."""
        return [sentence.labels for sentence in self.sentences]

    @property
    def has_answers(self) -> bool:
        return any(sentence.answers for sentence in self.sentences)

    @property
    def has_gold(self) -> bool:
        return any(labels is not None for labels in self.gold)

    @property
    def gold(self) -> list[list[str] | None]:
        """The same, but never a model's predictions."""
        return [sentence.gold for sentence in self.sentences]


def gold_is_of_another_scheme(records: Iterable[Record], labels: Iterable[str]) -> bool:
    """Whether people gave labels, and none is among these."""
    given = {label for record in records for own in record.gold for label in own or ()}
    return bool(given) and given.isdisjoint(labels)


def without_predictions(record: Record) -> dict[str, Any]:
    """A copy of the record's fields, with its gold labels and entities back in their places."""
    fields = dict(record.fields)
    if record.sentences:
        fields["sentences"] = [dict(sentence.fields) for sentence in record.sentences]
    if provenance_in(fields.get(PROVENANCE)):
        del fields[PROVENANCE]
    if record.is_prediction:
        for key in ("model", "entities", "not_english"):
            fields.pop(key, None)
        if "gold_entities" in fields:
            fields["entities"] = fields.pop("gold_entities")
        for sentence in fields.get("sentences") or ():
            for key in ("labels", "scores", "evidence", "not_english"):
                sentence.pop(key, None)
            if "gold" in sentence:
                sentence["labels"] = sentence.pop("gold")
    return fields
