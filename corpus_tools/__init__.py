"""Corpus files, evaluation, review, reports, scale-out and the command line. See docs/python.md."""

from importlib import import_module
from typing import Any

# Imported on first use, because spaCy loads this package's entry point for every pipeline.
_HOMES = {
    "label_sentences": "annotation.frames",
    "evaluate": "evaluation.frames",
    "SentenceEmotionClassifier": "training.estimator",
    "shares": "statistics.frames",
    "compare": "statistics.frames",
    "per_author": "statistics.frames",
    "read_corpus": "corpus.files",
    "write_corpus": "corpus.files",
    "read_histories": "corpus.histories",
    "show_notes": "report.notebook",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
