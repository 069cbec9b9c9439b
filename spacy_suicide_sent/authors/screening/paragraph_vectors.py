"""The two Doc2Vec models of the paper's second run, held as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Array
from ...extras import require

SIZE = 50
_EPOCHS = 10
_KINDS = {"distributed_memory": 1, "bag_of_words": 0}
NAMES = [f"doc2vec {kind} {number}" for kind in _KINDS for number in range(SIZE)]


def _model(terms: list[str], counts: Array, memory: int, seed: int = 0) -> Any:
    require("authors", "gensim")
    from gensim.models import Doc2Vec

    model = Doc2Vec(dm=memory, vector_size=SIZE, min_count=1, epochs=_EPOCHS, workers=1, seed=seed)
    model.raw_vocab = dict(zip(terms, counts.tolist(), strict=True))
    return model


def _prepared(model: Any, documents: int) -> Any:
    model.dv.index_to_key = list(range(documents))
    model.prepare_vocab()
    model.prepare_weights()
    return model


@dataclass
class ParagraphVectors:
    """`arrays` holds the terms' counts, and each model's input and output weights."""

    terms: list[str]
    arrays: dict[str, Array]

    @classmethod
    def fit(cls, writings: Sequence[list[str]], terms: list[str], counts: Array, seed: int) -> "ParagraphVectors":
        arrays = {"counts": counts}
        for kind, memory in _KINDS.items():
            model = _prepared(_model(terms, counts, memory, seed), len(writings))
            from gensim.models.doc2vec import TaggedDocument

            tagged = [TaggedDocument(words, [number]) for number, words in enumerate(writings)]
            model.train(tagged, total_examples=len(tagged), epochs=_EPOCHS)
            arrays |= {f"{kind}_input": model.wv.vectors, f"{kind}_output": model.syn1neg}
        return cls(terms, arrays)

    @cached_property
    def _models(self) -> list[Any]:
        models = [_prepared(_model(self.terms, self.arrays["counts"], memory), 1) for memory in _KINDS.values()]
        for kind, model in zip(_KINDS, models, strict=True):
            model.wv.vectors, model.syn1neg = self.arrays[f"{kind}_input"], self.arrays[f"{kind}_output"]
        return models

    def infer(self, writings: Sequence[list[str]]) -> Array:
        """As gensim's `infer_vector`, whose start depends on the process, but always the same for a text."""
        models = self._models
        from gensim.models.doc2vec_inner import train_document_dbow, train_document_dm

        vectors, unlocked = (np.zeros((len(writings), len(_KINDS), 1, SIZE), np.float32), np.ones(1, np.float32))
        for words, pair in zip(writings, vectors, strict=True):
            for model, step, vector in zip(models, (train_document_dm, train_document_dbow), pair, strict=True):
                model.random.seed(0)
                frozen = {"learn_words": False, "learn_hidden": False, "doctags_lockf": unlocked}
                for rate in np.linspace(model.alpha, model.min_alpha, _EPOCHS).tolist() if words else ():
                    step(model, words, [0], rate, doctag_vectors=vector, **frozen)
        return vectors.reshape(len(writings), len(NAMES))
