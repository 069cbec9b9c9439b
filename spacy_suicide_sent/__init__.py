"""Sentence-level emotion labels for suicide notes, as a spaCy plugin."""

__version__ = "0.2.0"
