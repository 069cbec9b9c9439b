"""Keeps annotators loaded between calls."""

import threading
from functools import lru_cache

from spacy.lang.en import English
from spacy.tokenizer import Tokenizer

from spacy_suicide_sent.schemes import Scheme

from .annotator import Annotator
from .settings import AnnotatorSettings


@lru_cache(maxsize=8)
def _annotator(settings: AnnotatorSettings, _fingerprint: str, _thread: int) -> Annotator:
    # An annotator makes its own Docs, so the slow work of setting up a real tokenizer is spared here.
    _, components = settings.build(English(create_tokenizer=lambda nlp: Tokenizer(nlp.vocab)))
    return Annotator(components, settings.name)


forget_annotators = _annotator.cache_clear


def annotator_for(settings: AnnotatorSettings) -> Annotator:
    """Loaded again when a file changes, and once for each thread, because a tokenizer cannot be shared."""
    return _annotator(settings, settings.fingerprint, threading.get_ident())


def scheme_for(settings: AnnotatorSettings) -> Scheme:
    """The scheme of the labels that these settings give."""
    return annotator_for(settings).scheme
