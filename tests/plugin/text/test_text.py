import textwrap

import pytest
from conftest import labels_of, pipeline
from hypothesis import given
from hypothesis import strategies as st

from spacy_suicide_sent.text.normalise import normalised

SPLITTER = pipeline("suicide_sent_sentences")
FINDER = pipeline("suicide_sent_placeholders")


def sentences(text, nlp=SPLITTER):
    doc = nlp(text)
    return [span.text for span in doc.spans["sentences"]]


@pytest.mark.parametrize(
    "marked",
    [
        "Dear Jane,\n|I love you. |Give the car to Bill.",
        "Call Mrs. J. J. John today. |She has the key.",
        "This is the end.|Next comes nothing.",
        "Forgive me\n|I tried\n\n\n|Goodbye",
        "I owe $3.50 to Dr. Lee. |Pay him!|Then rest.",
        'She said "go." |I went.',
        "Things to do:\n|1. Feed the cat\n|2. Lock the shed",
        "i tried. |it didnt work. |im tired",
    ],
)
def test_splits_informal_text(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_hard_wrapping_changes_no_boundary():
    text = (
        "I have thought about this for a long while and I want you to know that none of it is your doing. "
        "The papers for the house are with Mr. Alder, who will tell you what to sign. I love you."
    )
    assert [" ".join(s.split()) for s in sentences(textwrap.fill(text, 60))] == sentences(text)
    assert len(sentences(text)) == 3


@pytest.mark.parametrize("text", ["", " ", "\n\n \n", "\ufeff"])
def test_blank_text_has_no_sentence(text, nlp):
    assert sentences(text, nlp) == []


def test_lines_mode_takes_a_sentence_a_line():
    nlp = pipeline("suicide_sent_sentences", sentences="lines")
    assert sentences("One. Two of\nthe three.", nlp) == ["One. Two of", "the three."]


def test_given_boundaries_are_kept(nlp):
    doc = nlp.make_doc("I love you. Thank you for it all goodbye now")
    for token in doc:
        token.is_sent_start = token.text in ("I", "goodbye")
    assert sentences(doc, nlp) == ["I love you. Thank you for it all", "goodbye now"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Give it to Bill", [("Bill", "NAME")]),
        ("Pay the bill", []),
        ("Ruth\nP.S. It is paid.\nWalter", [("Ruth", "SALUTATION"), ("Walter", "NAME")]),
        ("Dear Jane,", [("Dear Jane", "SALUTATION")]),
        ("It was due on March 3, 1988.", [("March 3, 1988", "DATE")]),
        ("There is $1,200.50 left.", [("$1,200.50", "MONEY")]),
        ("Write to 14 Larch Street please.", [("14 Larch Street", "ADDRESS")]),
        ("Sell the Buick.", [("Buick", "CAR")]),
        ("Bury me in Ohio.", [("Ohio", "LOCATION")]),
        ("Call 555-0142 first.", [("555-0142", "PHONE")]),
    ],
)
def test_placeholders(text, found):
    doc = FINDER(text)
    spans = [(span.text.removeprefix("the ").rstrip(","), span.label_) for span in doc.spans["placeholders"]]
    assert spans == found
    assert doc.text == text and not doc.ents


@pytest.mark.parametrize("written", ["can't", "can’t", "cannot", "ca n't", "cant", "CAN'T", "canʼt"])
def test_one_form_for_a_contraction(written, nlp):
    assert normalised(written) == ["can", "not"]
    assert labels_of(nlp(f"I {written} go on.")) == [["hopelessness"]]


def test_digits_become_nines():
    assert normalised("Room 204") == ["room", "999"]


def test_tokenised_text_scores_as_raw_text_does(nlp):
    raw, tokenised = nlp("I'm sorry, Ann, I can't stay."), nlp("I 'm sorry , Ann , I ca n't stay .")
    assert raw[:]._.emotion_scores == tokenised[:]._.emotion_scores


PIECES = ["I", "love", "you", "Mr.", "Bill", "can't", "$5", ".", "!", "\n", "\r\n", " ", '"', "é", "😢", "я", "\x00"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_offsets_slice_the_original_text(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    units = [text[span.start_char : span.end_char] for span in doc.spans["sentences"]]
    assert all(unit and unit == unit.strip() for unit in units)
    assert [c for c in "".join(units) if c.isalnum()] == [c for c in text if c.isalnum()]
    for span in doc.spans["sentences"]:
        assert sorted(span._.emotion_evidence) == span._.emotions
        for reasons in span._.emotion_evidence.values():
            assert all(words in span.text for reason in reasons for words in reason.get("words", ()))
