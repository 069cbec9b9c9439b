import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from conftest import EXAMPLES, NOTE, labels_of, pipeline, results_of
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import shipped_scheme

STAGES = [f"suicide_sent_{stage}" for stage in ("sentences", "placeholders", "rules", "classifier", "lookup")]
TEXTS = [NOTE, "", *(path.read_text() for path in sorted((EXAMPLES / "notes").iterdir())), "Thank you."]


def test_labels_scores_and_evidence(nlp):
    doc = nlp(NOTE)
    assert [sent._.emotions for sent in doc.sents] == [[], ["love"], ["instructions"]]
    assert [(span.text, span.label_) for span in doc.spans["emotions"]] == [
        ("I love you.", "love"),
        ("Give the car to Bill.", "instructions"),
    ]
    love = doc.spans["emotions"][0]
    assert tuple(love._.emotion_scores) == shipped_scheme().names and love._.emotion_scores["love"] > 0.9
    assert {"voter": "rule", "rule": "love.i_love", "words": ["I love you"]} in love._.emotion_evidence["love"]
    assert doc[:]._.emotions == ["instructions", "love"]


def test_evidence_quotes_whole_words(nlp):
    reasons = nlp("i'm sorry, i cant go on")[:]._.emotion_evidence.values()
    quoted = {word for found in reasons for reason in found for words in reason["words"] for word in words.split()}
    assert quoted and quoted <= {"i'm", "sorry", "sorry,", ",", "i", "cant", "go", "on"}


def test_the_stages_one_by_one_give_the_same_result(nlp):
    staged = pipeline(*STAGES)
    assert [results_of(staged(text)) for text in TEXTS] == [results_of(nlp(text)) for text in TEXTS]


@pytest.mark.parametrize("stage", STAGES[2:])
def test_each_voting_stage_works_alone(stage):
    assert labels_of(pipeline(stage)("I love you.")) == [["love"]]


def test_running_twice_changes_nothing(nlp):
    doc = nlp(TEXTS[2])
    before = results_of(doc), len(doc.spans["emotions"]), len(doc.spans["placeholders"])
    nlp(doc)
    assert (results_of(doc), len(doc.spans["emotions"]), len(doc.spans["placeholders"])) == before


@pytest.fixture(scope="module")
def one_by_one(nlp):
    return {text: results_of(nlp(text)) for text in TEXTS}


@settings(max_examples=15)
@given(st.permutations(TEXTS), st.integers(1, 6))
def test_batch_size_and_order_change_nothing(nlp, one_by_one, texts, size):
    assert list(map(results_of, nlp.pipe(texts, batch_size=size))) == [one_by_one[text] for text in texts]


def test_a_default_docbin_keeps_the_results(nlp):
    docs = list(nlp.pipe(TEXTS))
    restored = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert list(map(results_of, restored)) == list(map(results_of, docs))


def test_bytes_and_disk_carry_the_model(trained):
    own = pipeline(model=str(trained))
    own.to_disk("saved")
    for restored in (pipeline().from_bytes(own.to_bytes()), spacy.load("saved"), spacy.load(trained)):
        assert results_of(restored(TEXTS[2])) == results_of(own(TEXTS[2]))


def test_two_models_live_in_one_process(nlp):
    rules = pipeline(model="rules")
    first, second = nlp(NOTE), rules(NOTE)
    assert second[:]._.emotion_scores["love"] == 0.8 < first[:]._.emotion_scores["love"]


def test_entities_are_left_alone(nlp):
    doc = nlp.make_doc(NOTE)
    doc.ents = [Span(doc, 1, 6, "OTHER")]
    assert labels_of(nlp(doc)) == [[], ["love"], ["instructions"]]
    assert [(span.start, span.end, span.label_) for span in doc.ents] == [(1, 6, "OTHER")]


def test_threshold_trades_precision_for_recall():
    counts = [sum(len(doc.spans["emotions"]) for doc in pipeline(threshold=t).pipe(TEXTS)) for t in (0.02, 0.5, 0.99)]
    assert counts[0] > counts[1] > counts[2]


@pytest.mark.parametrize("config", [{"threshold": 2}, {"sentences": "words"}, {"model": "nowhere"}])
def test_bad_settings_are_refused(config):
    with pytest.raises(InputError):
        pipeline(**config)(NOTE)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_several_processes_and_a_light_import(method):
    Path("program.py").write_text(f"""
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method("{method}")
    nlp = spacy.blank("en")
    for name in ("suicide_sent", "suicide_sent_word_scores", "suicide_sent_style"):
        nlp.add_pipe(name)
    nlp("Goodbye, and thank you.")
    print([doc[:]._.emotions for doc in nlp.pipe(["I love you.", "Thank you."], n_process=2, batch_size=1)])
    print({{"sklearn", "pandas", "nltk"}}.intersection(sys.modules))
""")
    printed = subprocess.check_output([sys.executable, "program.py"], text=True)
    assert printed == "[['love'], ['thankfulness']]\nset()\n"


@pytest.mark.extras
def test_after_a_trained_pipeline():
    nlp = spacy.load("en_core_web_sm")
    entities = [span.text for span in nlp(NOTE).ents]
    nlp.add_pipe("suicide_sent")
    doc = nlp(NOTE)
    assert labels_of(doc) == [[], ["love"], ["instructions"]]
    assert [span.text for span in doc.ents] == entities
