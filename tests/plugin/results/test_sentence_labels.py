"""Results stay on their sentences through all that spaCy does to a Doc."""

import gc
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from conftest import NOTE, labels_of, pipeline, results_of, run
from spacy.tokens import Doc, DocBin, Span

from corpus_tools import read_corpus
from corpus_tools.corpus.spacy_reader import make_reader

TEXT = "New York City Hall is shut. I love you. The sky is grey. Thank you, Bill."
STAGES = ["suicide_sent_rules", "suicide_sent_classifier", "suicide_sent_lookup"]


def through_docbin(doc):
    [copy] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    return copy


def groups_of(doc):
    return [(span.text, span.label_) for key in ("sentences", "emotions", "placeholders") for span in doc.spans[key]]


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:4])
    return doc


def split(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[1], list("York"), heads=[doc[0]] * 4)
    return doc


@pytest.mark.parametrize("change", [merged, split])
def test_retokenising_moves_no_label(nlp, change):
    before = nlp(TEXT)
    for doc in (change(nlp(TEXT)), through_docbin(change(nlp(TEXT)))):
        assert groups_of(doc) == groups_of(before) and results_of(doc) == results_of(before)
    assert labels_of(nlp(change(through_docbin(before)))) == labels_of(before)
    loaded = change(through_docbin(before))
    assert [(sentence._.emotions, sentence._.emotion_evidence) for sentence in loaded.sents] == [
        (labels, evidence) for _, labels, _, evidence in results_of(before)
    ]


@pytest.mark.parametrize("components", [["suicide_sent"], STAGES])
def test_from_docs_and_from_json_keep_every_result(components):
    nlp = pipeline(*components, sentences="auto")
    docs = [nlp(text) for text in (TEXT, "", "It rained.", NOTE, "Je veux mourir.")]
    joined = Doc.from_docs(docs)
    assert results_of(joined) == [result for doc in docs for result in results_of(doc)]
    assert joined.spans["sentences"][-1]._.not_english
    assert [results_of(Doc(nlp.vocab).from_json(doc.to_json())) for doc in docs] == list(map(results_of, docs))


def test_lost_scores_give_a_warning_where_their_pipeline_is_gone():
    saved = pipeline(threshold=0.543)(TEXT).to_json()
    gc.collect()
    doc = Doc(spacy.blank("en").vocab).from_json(saved)
    assert doc[:]._.emotions == ["love", "thankfulness"]
    with pytest.warns(UserWarning, match="is not loaded"):
        assert doc[:]._.emotion_scores == {}
    unused = pipeline(threshold=0.543)
    assert doc[:]._.emotion_scores == unused(TEXT)[:]._.emotion_scores


def test_predictions_that_lost_their_attrs_are_no_gold(nlp):
    corrected = nlp(TEXT)
    corrected.spans["emotions"] = [Span(corrected, 0, 3, "fear")]
    DocBin(docs=[Doc.from_docs([nlp(TEXT), nlp(NOTE)]), corrected]).to_disk("docs.spacy")
    assert [record.has_gold for record in read_corpus("docs.spacy")] == [False, True]


@pytest.mark.parametrize("earlier", ["suicide_sent_style", "suicide_sent_word_scores", "entity_ruler"])
def test_an_earlier_component_changes_no_sentence(earlier):
    nlp = pipeline(earlier, "suicide_sent")
    if earlier == "entity_ruler":
        nlp.get_pipe(earlier).add_patterns([{"label": "PERSON", "pattern": "Bill"}])
    doc = nlp("I love you!Give the car to Bill.")
    assert labels_of(doc) == [["love"], ["instructions"]] and nlp.get_pipe_meta("suicide_sent").retokenizes
    assert [span.text for span in doc.ents] == ["Bill"] * (earlier == "entity_ruler")


def test_a_sentence_in_another_language_gets_no_label(nlp):
    doc = pipeline(threshold=0.001)("I love you. Te quiero mucho, y lo siento por todo.")
    english, spanish = doc.spans["sentences"]
    assert "love" in english._.emotions and not english._.not_english
    assert spanish._.not_english and spanish._.emotions == [] and not any(spanish._.emotion_scores.values())


def test_a_second_labeller_overwrites_nothing_and_reads_no_word_again():
    nlp = pipeline()
    nlp.add_pipe("suicide_sent", name="second", config={"model": "rules"})
    nlp.add_pipe("suicide_sent", name="third", config={"threshold": 1.0, "spans_key": "sure"})
    first = nlp.get_pipe("suicide_sent")(nlp.make_doc(TEXT))
    placeholders = first.spans["placeholders"]
    doc = nlp.get_pipe("third")(nlp.get_pipe("second")(first))
    assert doc.spans["placeholders"] is placeholders
    assert results_of(doc) == results_of(pipeline()(TEXT))
    assert [span.label_ for span in doc.spans["second"]] == ["love", "thankfulness"] and not doc.spans["sure"]


def test_a_change_between_two_labellers_is_seen():
    nlp = pipeline()
    second = nlp.add_pipe("suicide_sent", name="second")
    doc = second(merged(nlp.get_pipe("suicide_sent")(nlp.make_doc(TEXT))))
    assert [span.text for span in doc.spans["second"]] == ["I love you.", "Thank you, Bill."]


def test_a_users_own_extension_is_left_alone():
    program = """
import warnings, spacy
spacy.tokens.Span.set_extension("emotions", default="mine")
nlp = spacy.blank("en")
with warnings.catch_warnings(record=True) as warned:
    nlp.add_pipe("suicide_sent", config={"model": "rules"})
doc = nlp("I love you.")
print(doc[:]._.emotions, doc.spans["emotions"][0].label_, warned[0].message)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.startswith("mine love Span._.emotions belongs to other code")


@pytest.mark.parametrize("component", ["suicide_sent", "suicide_sent_sentences", "suicide_sent_style"])
def test_saving_after_reading_text_warns(component, recwarn):
    from spacy_suicide_sent.components.fresh_vocab import with_fresh_vocab

    nlp = pipeline(component, **({"model": "rules"} if component == "suicide_sent" else {}))
    nlp.to_disk("fresh")
    spacy.load("fresh").to_disk("again")
    nlp("Zebulon is here.")
    with_fresh_vocab(nlp).to_disk("cleaned")
    assert not [warning for warning in recwarn if "strings.json" in str(warning.message)]
    with pytest.warns(UserWarning, match="vocab/strings.json"):
        nlp.to_disk("used")


def test_so_does_text_that_was_read_before_the_component_came():
    nlp = spacy.blank("en")
    nlp("Zebulon is here.")
    nlp.add_pipe("suicide_sent_sentences")
    with pytest.warns(UserWarning, match="vocab/strings.json"):
        nlp.to_disk("used")


def test_a_docbin_keeps_each_scheme_under_its_name():
    text = "I am a burden to my family."
    run("annotate", "--model", "default", "--model", "constructs", "-o", "both.spacy", stdin=text)
    run("convert", "both.spacy", "-o", "both.jsonl")
    run("convert", "both.jsonl", "-o", "again.spacy")
    nlp = pipeline()
    nlp.add_pipe("suicide_sent", name="constructs", config={"model": "constructs"})
    DocBin(docs=[nlp(text)]).to_disk("piped.spacy")
    for name in ("both.spacy", "again.spacy", "piped.spacy"):
        [doc], [record] = DocBin().from_disk(name).get_docs(nlp.vocab), read_corpus(name)
        assert [[span.label_ for span in doc.spans[key]] for key in ("emotions", "constructs")] == [
            ["guilt"],
            ["burdensomeness"],
        ]
        assert record.labels == [["burdensomeness", "guilt"]] and len(record.sentences[0].scores) == 23


def test_spacy_trains_and_scores_the_constructs():
    Path("gold.csv").write_text("sentence,labels\nI am a burden.,bu\nIt rained.,none\nI have no friends.,tb\n")
    nlp = pipeline(model="constructs")
    examples = list(make_reader(Path("gold.csv"), scheme="constructs")(nlp))
    with pytest.warns(UserWarning, match="too few"):
        nlp.get_pipe("suicide_sent").initialize(lambda: examples, base="constructs")
    assert nlp.evaluate(examples)["constructs_micro_f"] == 1
