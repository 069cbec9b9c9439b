"""The sentence classifiers that a user would otherwise set up."""

import random
from functools import cache

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

from spacy_suicide_sent.arrays import Array
from spacy_suicide_sent.schemes import shipped_scheme
from spacy_suicide_sent.voters.pretrained import hub_folder

LABELS = shipped_scheme().names
BAG_OF_WORDS = {
    "@architectures": "spacy.TextCatBOW.v3",
    "exclusive_classes": False,
    "ngram_size": 1,
    "no_output_layer": False,
}


def labelled_sentences(notes: list[dict]) -> tuple[list[str], Array]:
    """Their texts, and sentences by `LABELS`."""
    found = [(note["text"], one) for note in notes for one in note["sentences"] if one["labels"] is not None]
    targets = np.array([[label in sentence["labels"] for label in LABELS] for _, sentence in found])
    return [text[sentence["start"] : sentence["end"]] for text, sentence in found], targets


def textcat(model: dict | None = None) -> Language:
    """Untrained, which costs as much to run as trained."""
    nlp = spacy.blank("en")
    component = nlp.add_pipe("textcat_multilabel", config={"model": model} if model else {})
    for label in LABELS:
        component.add_label(label)
    nlp.initialize()
    return nlp


def train_textcat(
    texts: list[str], targets: Array, epochs: int, model: dict | None = None, rate: float = 0.001
) -> bytes:
    """The weights, which `textcat(model).from_bytes` takes."""
    fix_random_seed(0)
    nlp = textcat(model)
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": dict(zip(LABELS, map(float, row), strict=True))})
        for text, row in zip(texts, targets, strict=True)
    ]
    optimizer = nlp.initialize(lambda: examples[:100])
    optimizer.learn_rate = rate
    for _ in range(epochs):
        random.shuffle(examples)
        for batch in minibatch(examples, 32):
            nlp.update(batch, sgd=optimizer, drop=0.1)
    return nlp.to_bytes(exclude=["vocab", "tokenizer"])


def train_tf_idf(texts: list[str], targets: Array) -> object:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline, make_union

    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), min_df=2, sublinear_tf=True),
    )
    regression = LogisticRegression(C=10, solver="liblinear", dual=True, random_state=0)
    return make_pipeline(features, OneVsRestClassifier(regression)).fit(texts, targets)


@cache
def untuned() -> tuple:
    from transformers import AutoModel, AutoTokenizer

    folder = hub_folder("sentence-transformers/all-MiniLM-L6-v2")
    return AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)


def untuned_vectors(texts: list[str]) -> Array:
    """MiniLM's, from torch."""
    import torch

    tokenizer, network = untuned()
    order, vectors = np.argsort([len(text) for text in texts]), np.zeros((len(texts), 384), np.float32)
    with torch.inference_mode():
        for rows in np.array_split(order, max(len(texts) // 32, 1)):
            batch = tokenizer([texts[row] for row in rows], padding=True, truncation=True, return_tensors="pt")
            sums = (network(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
            vectors[rows] = torch.nn.functional.normalize(sums).numpy()
    return vectors


def train_on_minilm(texts: list[str], targets: Array) -> object:
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    regression = OneVsRestClassifier(LogisticRegression(C=10, max_iter=500))
    return make_pipeline(FunctionTransformer(untuned_vectors), regression).fit(texts, targets)
