"""The native corpus record. The format is in docs/formats.md."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import clean_label

MOST_CHARACTERS = 1_000_000


class _Sentence(BaseModel):
    model_config = ConfigDict(strict=True)
    start: int = Field(ge=0)
    end: int
    labels: list[str] | None = None
    gold: list[str] | None = None


class _Record(BaseModel):
    model_config = ConfigDict(strict=True)
    text: str
    sentences: list[_Sentence] | None = None
    covers: list[str] | None = None
    training_weight: float = Field(1, gt=0, le=1000)


@dataclass
class Record:
    """`fields` is the JSON object. `place` is its file and line, for messages.

    Records that are parts of one document, as the scattered rows of a sorted table are, share `part_of`.
    """

    fields: dict[str, Any]
    place: str
    part_of: str | None = None

    def __post_init__(self) -> None:
        try:
            _Record.model_validate(self.fields)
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
        for number, sentence in enumerate(self.sentences):
            if not reached <= sentence["start"] <= sentence["end"] <= len(self.text):
                raise InputError(f"{self.place}: sentences.{number}: offsets must be in order and inside the text")
            if not all(label.strip() for label in sentence.get("labels") or ()):
                raise InputError(f"{self.place}: sentences.{number}: a label is empty")
            reached = sentence["end"]

    @property
    def text(self) -> str:
        return self.fields["text"]

    @property
    def sentences(self) -> list[dict[str, Any]]:
        return self.fields.get("sentences") or []

    @property
    def is_prediction(self) -> bool:
        return "model" in self.fields

    @property
    def covers(self) -> list[str] | None:
        covers = self.fields.get("covers")
        return covers and [clean_label(label) for label in covers]

    def value(self, column: str) -> Any:
        """A field, by a name in any case."""
        for name, value in self.fields.items():
            if name.lower() == column.lower():
                return value
        raise InputError(f'{self.place}: no field or column named "{column}"')

    def group(self, column: str | None) -> str:
        """What must stay together in folds and resamples: the document, or all with its value in `column`."""
        value = self.value(column) if column else None
        return (self.part_of or self.place) if value in (None, "") else f"{column} {str(value).strip()}"

    def _labels(self, key: str) -> list[list[str] | None]:
        found = [sentence.get(key) for sentence in self.sentences]
        return [labels and sorted(set(map(clean_label, labels))) for labels in found]

    @property
    def labels(self) -> list[list[str] | None]:
        """Each sentence's labels, or None where it is unlabelled."""
        return self._labels("labels")

    @property
    def has_gold(self) -> bool:
        return any(labels is not None for labels in self.gold)

    @property
    def gold(self) -> list[list[str] | None]:
        """The same, but never a model's predictions."""
        return self._labels("gold" if self.is_prediction else "labels")


def without_predictions(record: Record) -> dict[str, Any]:
    """A copy of the record's fields, with its gold labels and entities back in their places."""
    fields = dict(record.fields)
    if record.sentences:
        fields["sentences"] = [dict(sentence) for sentence in record.sentences]
    if record.is_prediction:
        for key in ("model", "entities", "not_english"):
            fields.pop(key, None)
        if "gold_entities" in fields:
            fields["entities"] = fields.pop("gold_entities")
        for sentence in fields.get("sentences") or ():
            for key in ("labels", "scores", "evidence"):
                sentence.pop(key, None)
            if "gold" in sentence:
                sentence["labels"] = sentence.pop("gold")
    return fields
