"""Keeps annotators loaded between calls."""

import threading
from functools import lru_cache

from spacy_suicide_sent.schemes import Scheme

from .annotator import Annotator, forget_words
from .settings import AnnotatorSettings


@lru_cache(maxsize=8)
def _annotator(settings: AnnotatorSettings, _fingerprint: str, _thread: int) -> Annotator:
    return Annotator(settings.components(), settings.name)


def forget_annotators() -> None:
    _annotator.cache_clear()
    forget_words()


def annotator_for(settings: AnnotatorSettings) -> Annotator:
    """Loaded again when a file changes, and once for each thread, because a tokenizer cannot be shared."""
    return _annotator(settings, settings.fingerprint, threading.get_ident())


def scheme_for(settings: AnnotatorSettings) -> Scheme:
    """The scheme of the labels that these settings give."""
    return annotator_for(settings).scheme
