"""The extensions of a Span, which show the labels in `doc.spans["emotions"]`."""

from spacy.tokens import Span

from ..results.reasons import Evidence
from ..results.sentence_labels import SentenceLabels
from .extension_registry import register_getter


def get_emotions(span: Span) -> list[str]:
    return SentenceLabels(span.doc).labels_of(span)


def get_scores(span: Span) -> dict[str, float]:
    return SentenceLabels(span.doc).scores_of(span)


def get_evidence(span: Span) -> Evidence:
    return SentenceLabels(span.doc).evidence_of(span)


def get_not_english(span: Span) -> bool:
    return SentenceLabels(span.doc).is_not_english(span)


GETTERS = {
    "emotions": get_emotions,
    "emotion_scores": get_scores,
    "emotion_evidence": get_evidence,
    "not_english": get_not_english,
}


def register_extensions() -> None:
    for name, getter in GETTERS.items():
        register_getter(Span, name, getter)
