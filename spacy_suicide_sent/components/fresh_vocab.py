"""Keeps training text out of saved pipelines."""

from spacy.language import Language
from spacy.util import load_model_from_config


def with_fresh_vocab(nlp: Language) -> Language:
    """A copy that has seen no text: `nlp.to_disk` writes every string it has seen to vocab/strings.json."""
    fresh = load_model_from_config(nlp.config, meta=nlp.meta)
    vocab = nlp.vocab.to_bytes(exclude=["strings"])
    fresh.vocab.from_bytes(vocab, exclude=["strings"])
    for key in nlp.vocab.vectors.key2row:
        if key in nlp.vocab.strings:
            fresh.vocab.strings.add(nlp.vocab.strings[key])
    return fresh.from_bytes(nlp.to_bytes(exclude=["vocab"]), exclude=["vocab"])
