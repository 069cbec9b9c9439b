"""Which texts a shipped model learned from. It does better on those, so they are no test of it."""

from collections.abc import Sequence
from functools import cache

from spacy_suicide_sent.file_format import SHIPPED

from ..annotation.settings import BETWEEN_NAMES
from ..corpus.records import Record
from .fingerprints import Fingerprints

FINGERPRINTS = "training_text"
_TRAINED = frozenset(["default", "fast", "encoder", "constructs"])


@cache
def _training_text() -> Fingerprints:
    return Fingerprints.read(SHIPPED / FINGERPRINTS)


def comes_from_shipped_model(prediction: Record) -> bool:
    """Whether one of our trained models made it, or a model that comes from one."""
    names = prediction.fields["model"].split(BETWEEN_NAMES) if prediction.is_prediction else []
    if provenance := prediction.provenance:  # A user's folder may bear one of our names.
        names = [model.base if model.system else name for name, model in zip(names, provenance.models, strict=False)]
    return not _TRAINED.isdisjoint(names)


def seen_in_training(prediction: Record) -> bool:
    """Whether the model that made this prediction had learned from its text. A user's own corpus leaves no trace."""
    return comes_from_shipped_model(prediction) and _training_text().holds(prediction.text)


def seen_among(predictions: Sequence[Record]) -> set[int] | None:
    """The numbers of those that are seen, or None for a model that does not come from ours."""
    if not any(map(comes_from_shipped_model, predictions)):
        return None
    return {number for number, prediction in enumerate(predictions) if seen_in_training(prediction)}
