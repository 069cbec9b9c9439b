import json
import shutil
import sys
from pathlib import Path

import pytest
import spacy
from conftest import DATA, NOTE, TEST, TRAIN, labels_of, needs_data, pipeline, run

from spacy_suicide_sent.file_format import SHIPPED
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.text.lexicon import word_list
from spacy_suicide_sent.text.words import keys_of


def figures(corpus, model):
    return json.loads(run("evaluate", corpus, "--model", model, "--json").stdout)


@pytest.mark.parametrize("model", ["default", "encoder"])
def test_a_shipped_model_is_small_and_holds_no_first_name(model):
    assert sum(path.stat().st_size for path in (SHIPPED / model).iterdir()) < 10_000_000
    names = [name for name in word_list("first_names") if name not in word_list("common")]
    assert not set(keys_of(names)).intersection(load_model(model).classifiers.voters["linear"].ngrams)


def test_a_missing_extra_is_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    printed = run("annotate", TEST, "--model", "encoder", status=1).stderr
    assert printed == 'error: this needs the "encoder" extra: pip install "spacy-suicide-sent[encoder]"\n'


@pytest.mark.extras
@needs_data
@pytest.mark.parametrize(("name", "micro"), [("dev", 0.77), ("letters", 0.8)])
def test_the_default_on_the_sets_kept_for_measuring(name, micro):
    assert figures(DATA / "notes" / f"{name}.jsonl", "default")["micro_f1"] > micro


@pytest.mark.extras
def test_the_encoder_joins_the_union_with_evidence():
    doc = pipeline(model="encoder")(f"{NOTE} Every door I try has been bricked up and I have stopped knocking.")
    assert labels_of(doc) == [[], ["love"], ["instructions"], ["hopelessness"]]
    [reason] = [found for found in doc[:]._.emotion_evidence["love"] if found["voter"] == "encoder"]
    assert "love" in reason["words"]


@pytest.mark.extras
def test_the_encoder_adapts_from_a_folder_with_no_network():
    from huggingface_hub import snapshot_download

    base = load_model("encoder").classifiers.voters["encoder"].base
    shutil.copytree(snapshot_download(base, allow_patterns=["*.json", "*.txt", "model.safetensors"]), "base")
    Path("few.csv").write_text("\n".join(TRAIN.read_text().splitlines()[:60]))
    run("train", "few.csv", "--base", "encoder", "--encoder-base", "base", "--epochs", 1, "-o", "adapted")
    assert figures(TEST, "adapted")["micro_f1"] > 0.85
    assert (
        "cannot load"
        in run("annotate", TEST, "--model", "adapted", "--encoder-base", "no/such/folder", status=1).stderr
    )


@pytest.mark.extras
def test_another_base_can_be_fine_tuned():
    base = ("--encoder-base", "sentence-transformers/all-MiniLM-L6-v2", "--encoder-layers", 2)
    run("train", TRAIN, "--system", "encoder", *base, "--ripper", "none", "-o", "small")
    assert load_model("small").classifiers.voters["encoder"].layers == 2
    assert labels_of(spacy.load("small")("I love you.")) == [["love"]]
