"""spaCy's own sentence classifiers, as a user would set them up."""

import random

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch

from spacy_suicide_sent.schemes import shipped_scheme

BAG_OF_WORDS = {
    "@architectures": "spacy.TextCatBOW.v3",
    "exclusive_classes": False,
    "ngram_size": 1,
    "no_output_layer": False,
}


def textcat(model: dict | None = None) -> Language:
    """Untrained, which costs as much to run as trained."""
    nlp = spacy.blank("en")
    component = nlp.add_pipe("textcat_multilabel", config={"model": model} if model else {})
    for label in shipped_scheme().names:
        component.add_label(label)
    nlp.initialize()
    return nlp


def train_textcat(notes: list[dict], epochs: int) -> None:
    nlp = textcat()
    examples = [
        Example.from_dict(
            nlp.make_doc(note["text"][sentence["start"] : sentence["end"]]),
            {"cats": {label: float(label in sentence["labels"]) for label in shipped_scheme().names}},
        )
        for note in notes
        for sentence in note["sentences"]
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(epochs):
        random.shuffle(examples)
        for batch in minibatch(examples, 32):
            nlp.update(batch, sgd=optimizer)
