import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import spacy
from conftest import NOTE, ROOT, TEST, TRAIN, labels_of, pipeline, run

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.text.reading import read_words
from spacy_suicide_sent.voters import encoder_trainer, fine_tuning
from spacy_suicide_sent.voters.pretrained import PINNED_REVISIONS, hub_folder, load_pretrained

pytestmark = pytest.mark.extras

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
TRAINING = ("train", TRAIN, "--system", "encoder", "--encoder-base", SMALL, "--encoder-layers", 1, "--ripper", "none")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder") / "small"
    run(*TRAINING, "-o", folder)
    return folder


def encoder_of(model):
    return load_model(str(model)).classifiers.voters["encoder"]


def test_the_encoder_joins_the_union_with_evidence():
    doc = pipeline(model="encoder")(f"{NOTE} Every door I try has been bricked up and I have stopped knocking.")
    assert labels_of(doc) == [[], ["love"], ["instructions"], ["hopelessness"]]
    [reason] = [found for found in doc[:]._.emotion_evidence["love"] if found["voter"] == "encoder"]
    assert "love" in reason["words"] and reason["decided"]


def test_with_8_bit_weights_it_scores_as_in_torch_and_the_same_in_any_batch():
    texts = [NOTE, "Nobody would notice. " + "And so on, " * 60 + "I love you."]
    words, shipped = read_words(list(spacy.blank("en").pipe(texts))), encoder_of("encoder")
    every = np.arange(len(words))
    logits = shipped.read(words, every).logits
    assert np.abs(logits - replace(shipped, eight_bit=False).read(words, every).logits).mean() < 0.25
    np.testing.assert_array_equal(shipped.read(words, every[1:2]).logits[1], logits[1])


def test_its_evidence_leaves_out_function_words():
    reasons = pipeline(model="encoder")("I am so ashamed of what I did to you.")[:]._.emotion_evidence["guilt"]
    [words] = [reason["words"] for reason in reasons if reason["voter"] == "encoder"]
    assert words == ["ashamed"]


def test_another_base_can_be_fine_tuned(small):
    encoder = encoder_of(small)
    assert (encoder.layers, encoder.revision) == (1, PINNED_REVISIONS[SMALL])
    assert labels_of(spacy.load(small)("I love you.")) == [["love"]]
    assert os.listdir(small.parent) == ["small"]


def test_stopped_training_resumes_and_gives_the_same_model(small, monkeypatch):
    steps, stop_at, loss = [], [10], encoder_trainer.label_loss

    def counted(*arguments):
        steps.append(1)
        if len(steps) in stop_at:
            raise InputError("stopped")
        return loss(*arguments)

    monkeypatch.setattr(encoder_trainer, "label_loss", counted)
    monkeypatch.setattr(fine_tuning, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    run(*TRAINING, "-o", "resumed", status=1)
    [checkpoint] = Path("resumed.checkpoints").iterdir()
    assert np.load(checkpoint)["done"] == 9
    run(*TRAINING, "-o", "resumed")
    resumed_steps = len(steps) - 10
    np.testing.assert_equal(encoder_of("resumed").adapters, encoder_of(small).adapters)

    steps.clear(), stop_at.clear()
    run(*TRAINING, "-o", "whole")
    assert resumed_steps == len(steps) - 9 and sorted(os.listdir()) == ["resumed", "whole"]


def test_it_adapts_from_a_folder(small):
    shutil.copytree(hub_folder(SMALL), "base")
    Path("few.csv").write_text("\n".join(TRAIN.read_text().splitlines()[:60]))
    run("train", "few.csv", "--base", small, "--encoder-base", "base", "--epochs", 1, "-o", "adapted")
    assert labels_of(pipeline(model="adapted", encoder_base="base")("I love you.")) == [["love"]]
    assert (
        "cannot load"
        in run("annotate", TEST, "--model", "adapted", "--encoder-base", "no/such/folder", status=1).stderr
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda name, array: array if name.startswith("embeddings") else None, "missing or of the wrong size"),
        (lambda name, array: array[:-1] if name.endswith("0.output.dense.bias") else array, "the wrong size"),
        (lambda name, array: array * 2 if name.endswith("0.output.dense.weight") else array, "not the base model"),
    ],
)
def test_a_damaged_base_is_refused(small, change, message):
    from safetensors.numpy import load_file, save_file

    weights = shutil.copytree(hub_folder(SMALL), Path("base")) / "model.safetensors"
    changed = {name: change(name, array) for name, array in load_file(weights).items()}
    save_file({name: array for name, array in changed.items() if array is not None}, weights, {"format": "pt"})
    assert message in run("annotate", TEST, "--model", small, "--encoder-base", "base", status=1).stderr


def test_more_layers_than_the_base_has_are_refused():
    with pytest.raises(InputError, match="has 6 layers"):
        load_pretrained(SMALL, 9)


def test_forked_processes_end_and_a_cached_base_opens_no_connection(small):
    program = f"""
import multiprocessing, spacy
multiprocessing.set_start_method("fork")
for model in ({str(small)!r}, {str(ROOT / "tests/data/format-1/encoder")!r}, "encoder", "default"):
    nlp = spacy.blank("en")
    nlp.add_pipe("suicide_sent", config={{"model": model}})
    nlp("I love you, and I always will. " * 30)
    print([doc[:]._.emotions for doc in nlp.pipe(["I love you."] * 2, n_process=2, batch_size=1)])
"""
    # Native libraries can connect without Python's sockets, so only the system calls tell.
    traced = ["strace", "--seccomp-bpf", "-f", "-o", "calls", "-e", "trace=connect", sys.executable, "-c", program]
    printed = subprocess.check_output(traced, text=True, timeout=200, env={**os.environ, "OMP_NUM_THREADS": "2"})
    assert printed == "[['love'], ['love']]\n" * 4
    assert "AF_INET" not in Path("calls").read_text()
