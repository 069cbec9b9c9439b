"""Which texts a shipped model learned from. It does better on those, so they are no test of it."""

from functools import cache

from spacy_suicide_sent import __version__
from spacy_suicide_sent.file_format import SHIPPED
from spacy_suicide_sent.labelling.model_files import FORMAT, checksum_in

from ..annotation.annotator import CHECKSUM_DIGITS
from ..annotation.settings import BETWEEN_NAMES
from ..corpus.records import Record
from .fingerprints import Fingerprints

FINGERPRINTS = "training_text"
_TRAINED = ("default", "fast", "encoder", "constructs")


@cache
def _training_text() -> Fingerprints:
    return Fingerprints.read(SHIPPED / FINGERPRINTS)


@cache
def _names_by_checksum() -> dict[str, str]:
    """Of the shipped models that learned from text."""
    files = {name: {FORMAT.description: (SHIPPED / name / FORMAT.description).read_bytes()} for name in _TRAINED}
    return {checksum_in(files[name])[:CHECKSUM_DIGITS]: name for name in _TRAINED}


def shipped_models_of(prediction: Record) -> list[str | None]:
    """For each model behind a prediction, the trained model of ours that it is, or None.

    A user's folder may bear one of our names, or hold one of our models, so a checksum decides where it can.
    """
    provenance = prediction.provenance
    if provenance and provenance.version == __version__:
        return [_names_by_checksum().get(model.checksum) for model in provenance.models]
    names = prediction.fields["model"].split(BETWEEN_NAMES) if prediction.is_prediction else []
    return [name if name in _TRAINED else None for name in names]


def comes_from_shipped_model(prediction: Record) -> bool:
    """Whether one of our trained models made it, or a model that was trained from one."""
    models = prediction.provenance.models if prediction.provenance else ()
    return any(shipped_models_of(prediction)) or any(model.base for model in models)


def seen_in_training(prediction: Record) -> bool:
    """Whether the model that made this prediction had learned from its text. A user's own corpus leaves no trace."""
    return comes_from_shipped_model(prediction) and _training_text().holds(prediction.text)
