"""Word scores and style markers keep their values, whatever spaCy does with the Doc."""

import pickle

import pytest
from conftest import pipeline
from spacy.tokens import Doc, DocBin, SpanGroup

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.words.scores import load_scores

NLP = pipeline("suicide_sent_word_scores", "suicide_sent_style")
TEXT = "Not very happy, I don't sleep &amp; feel hopeless today."


def values(doc):
    return [doc._.cognitive_score, *doc._.cognitive_vector, *doc._.style_markers.values()]


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
        retokenizer.merge(doc[-3:])
    return doc


def split(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[-2], ["to", "day"], [(doc[-2], 1), (doc[-2], 1)])
    return doc


def through_json(doc):
    return Doc(doc.vocab).from_json(doc.to_json())


def through_docbin(doc):
    return next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab))


def joined(doc):
    return Doc.from_docs([doc])


@pytest.mark.parametrize(
    "steps",
    [
        *([step] for step in (merged, split, through_json, through_docbin, joined, Doc.copy)),
        *([merged, step] for step in (through_json, through_docbin, joined)),
        *([step, merged] for step in (through_json, through_docbin, joined)),
        [through_json, through_docbin, joined],
        [merged, through_docbin, through_json],
    ],
    ids=lambda steps: "-".join(step.__name__ for step in steps),
)
def test_the_values_stay_the_same(steps):
    doc = NLP(TEXT)
    for step in steps:
        doc = step(doc)
    assert values(doc) == pytest.approx(values(NLP(TEXT)))


def test_a_merged_token_scores_as_its_span_did():
    doc = NLP(TEXT)
    before = doc[:3]._.cognitive_score
    assert (merged(doc)[0]._.cognitive_score, doc[0]._.cognitive_seed) == (before, "happy")


def test_joined_texts_keep_their_own_scores():
    doc = Doc.from_docs(list(NLP.pipe(["I said so, or not", "", "happy"])))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert doc[-1]._.cognitive_score == 1 and doc._.style_markers["word_count"] == 6


def test_the_settings_travel_with_the_doc():
    plain = pipeline("suicide_sent_word_scores", negation=False)
    docs = [nlp(Doc(NLP.vocab, ["not", "happy"])) for nlp in (NLP, plain)]
    assert [through_json(doc)[1]._.cognitive_score for doc in docs] == [-0.5, 1]
    with pytest.raises(InputError, match="different settings"):
        Doc.from_docs(docs)._.get("cognitive_score")


def test_an_empty_doc():
    assert through_json(NLP(""))._.cognitive_score == 0
    assert through_json(NLP(""))._.style_markers["word_count"] == 0


@pytest.mark.parametrize(("group", "name"), [("word_scores", "cognitive_score"), ("style_markers", "style_markers")])
def test_a_pipeline_that_is_not_loaded_is_asked_for(group, name):
    saved = NLP(TEXT).to_json()
    saved["spans"][group][0]["label"] = "another pipeline"
    with pytest.raises(InputError, match="load the pipeline that made them"):
        Doc(NLP.vocab).from_json(saved)._.get(name)


def test_a_docbin_of_the_first_release():
    doc = NLP.make_doc("So sad.")
    scores = {"offsets": [3], "scores": [-1.0], "seeds": ["sad"], "table": load_scores().key}
    doc.spans["word_scores"] = SpanGroup(doc, attrs=scores)
    doc.spans["style_markers"] = SpanGroup(doc, attrs={"names": ["word_count"], "values": [2.0]})
    doc = through_docbin(doc)
    assert (doc._.cognitive_score, doc[1]._.cognitive_seed, doc._.style_markers) == (-0.5, "sad", {"word_count": 2})
    assert doc._.cognitive_vector == pytest.approx(NLP("So sad.")._.cognitive_vector)


def test_a_pickled_pipeline():
    assert values(pickle.loads(pickle.dumps(NLP))(TEXT)) == values(NLP(TEXT))
