import json
import sys

import pytest
from conftest import DATA, TEST, needs_data, run

from corpus_tools import label_sentences
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.text.lexicon import word_list
from spacy_suicide_sent.text.words import keys_of


def figures(corpus, model):
    return json.loads(run("evaluate", corpus, "--model", model, "--json").stdout)


@pytest.mark.parametrize("model", ["fast", "default", "encoder", "constructs"])
def test_a_shipped_model_holds_no_first_name(model):
    names = [name for name in word_list("first_names") if name not in word_list("common")]
    assert not set(keys_of(names)).intersection(load_model(model).classifiers.voters["linear"].ngrams)


def test_a_missing_extra_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    printed = run("annotate", TEST, "--model", "encoder", status=1).stderr
    assert printed == 'error: this needs the "encoder" extra: pip install "spacy-suicide-sent[encoder]"\n'


@pytest.mark.parametrize("model", ["fast", "default"])
@pytest.mark.parametrize("text", ["I hope I die.", "My only hope is that death comes soon.", "I'd be happier dead."])
def test_a_wish_to_die_is_neither_hope_nor_happiness(model, text):
    assert label_sentences(text, model=model)["labels"].tolist() == [["hopelessness"]]


@pytest.mark.extras
@needs_data
@pytest.mark.parametrize(
    ("name", "model", "micro"),
    [
        ("forum/dev", "fast", 0.67),
        ("forum/dev", "default", 0.72),
        ("notes/dev", "default", 0.8),
        ("forum/dev_constructs", "constructs", 0.72),
    ],
)
def test_the_shipped_models_on_the_sets_kept_for_measuring(name, model, micro):
    assert figures(DATA / f"{name}.jsonl", model)["micro_f1"] > micro
