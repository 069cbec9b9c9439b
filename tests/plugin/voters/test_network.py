import subprocess
import sys

import numpy as np
import pytest
from conftest import NOTE, labels_of, pipeline, results_of

from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.voters import runtime

TEXTS = [
    NOTE,
    "I am a burden to them all, and I want to die.",
    "Nobody would notice. " + "And so on, " * 60 + "I love you.",
]


def test_the_network_decides_and_a_rule_only_agrees(nlp):
    reasons = {reason["voter"]: reason for reason in nlp("I love you, and I always did.")[:]._.emotion_evidence["love"]}
    assert reasons["network"]["decided"] and "love" in reasons["network"]["words"]
    assert "decided" not in reasons["rule"]


def test_threads_and_batches_change_no_score(nlp, monkeypatch):
    alone = [results_of(nlp(text)) for text in TEXTS]
    for threads in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        runtime.forget_runtimes()
        assert [results_of(doc) for doc in nlp.pipe(TEXTS[::-1])] == alone[::-1]


def test_the_end_of_a_long_sentence_is_read(nlp):
    assert "love" in labels_of(nlp(TEXTS[2]))[-1]


@pytest.fixture
def windows_read(monkeypatch):
    read, run = [], runtime.Runtime._run

    def counted(self, batch):
        read.extend(batch)
        return run(self, batch)

    monkeypatch.setattr(runtime.Runtime, "_run", counted)
    return read


def test_it_reads_only_what_the_linear_voter_doubts(nlp, windows_read):
    nlp("The bus was ten minutes late this morning. I see no way out.")
    assert [window.sentence for window in windows_read] == [1]


def test_two_schemes_share_one_reading(windows_read):
    nlp = pipeline()
    nlp.add_pipe("suicide_sent", name="constructs", config={"model": "constructs"})
    doc = nlp(TEXTS[1])
    assert doc[:]._.emotions == ["guilt", "hopelessness"]
    assert SentenceLabels(doc, "constructs").labels_of(doc[:]) == ["burdensomeness", "wish_to_die"]
    assert len(windows_read) == 1


def test_a_saved_constructs_model_holds_the_whole_network():
    pipeline(model="constructs").to_disk("saved")
    with np.load("saved/suicide_sent/model.npz") as arrays:
        assert arrays["voters/network/layers"].size > 10_000_000
    doc = pipeline(model="saved")("I have no friends.")
    assert [span.label_ for span in doc.spans["constructs"]] == ["thwarted_belongingness"]


def test_it_runs_without_torch():
    program = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "sklearn", "pandas", "huggingface_hub"]))
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("suicide_sent")
print(nlp("I love you.")[:]._.emotions)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "['love']\n"


def test_its_evidence_names_words_that_carry_meaning(nlp):
    [sentence] = nlp("I am frightened of what the doctor will say on Friday.").sents
    [words] = [reason["words"] for reason in sentence._.emotion_evidence["fear"] if reason["voter"] == "network"]
    assert "frightened" in words and not {"I", "am", "of", "the", "."}.intersection(words)
