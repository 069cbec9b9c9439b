import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
from conftest import TEST, labels_of, note, pipeline, run, write_jsonl

from corpus_tools.rules.checks import failed_examples
from spacy_suicide_sent.rules.files import read_rule_files, shipped_rules_folder
from spacy_suicide_sent.rules.rule_set import RuleSet
from spacy_suicide_sent.schemes import shipped_scheme
from spacy_suicide_sent.text.matcher import Matcher
from spacy_suicide_sent.text.reading import read_words

MINE = """
[[rule]]
id = "mine.pet"
label = "pets"
patterns = ["feed ~2 (cat|dog)"]
examples = ["Feed the old cat."]
near_misses = ["The cat was fed."]
"""


def rule_file(text=MINE):
    Path("mine.toml").write_text(text, encoding="utf-8")
    return "mine.toml"


@pytest.mark.parametrize("scheme", [shipped_scheme(), shipped_scheme("constructs")], ids=lambda scheme: scheme.name)
def test_every_shipped_rule_passes_its_own_examples(scheme):
    rules = RuleSet(read_rule_files(scheme.rules))
    assert rules.labels == scheme.names
    assert all(rule.examples and rule.near_misses for rule in rules.rules)
    assert list(failed_examples(rules, spacy.blank("en"))) == []


@pytest.fixture(scope="module", params=["rules", "fast", "default"])
def shipped(request):
    return pipeline(model=request.param)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("I don't love you", []),
        ("He is afraid", []),
        ("I am not afraid.", []),
        ("I can't stop loving you", ["love"]),
        ("Forgive me", ["guilt"]),
        ("I forgive you.", ["forgiveness"]),
        ("Tell my mother I love her.", ["instructions", "love"]),
    ],
)
def test_negation_and_whose_feeling_it_is(shipped, text, labels):
    assert labels_of(shipped(text)) == [labels]


def test_own_rules_extend_or_replace_the_shipped_ones():
    text = "Feed the cat. I love you."
    assert labels_of(pipeline(model="rules", rules=[rule_file()])(text)) == [["pets"], []]
    extended = pipeline(rules=["model", rule_file()])(text)
    assert labels_of(extended) == [["instructions", "pets"], ["love"]]
    assert extended[:]._.emotion_evidence["pets"] == [
        {"voter": "rule", "rule": "mine.pet", "words": ["Feed the cat"], "decided": True}
    ]


@pytest.mark.parametrize("edited", ["love.toml", "classes.toml"])
def test_a_word_that_is_added_to_a_class_gives_the_rules_label(edited):
    shutil.copytree(shipped_rules_folder(), "rules")
    rule = '[[rule]]\nid = "mine"\nlabel = "love"\npatterns = ["the @thing is late"]\n'
    Path("rules/love.toml").write_text(rule)

    def with_class(words):
        classes = f"[classes]\nthing = {words}\n"
        shipped = (shipped_rules_folder() / "classes.toml").read_text().replace("[classes]\n", classes)
        Path("rules", edited).write_text(shipped if edited == "classes.toml" else classes + rule)

    with_class(["bus"])
    late = [note(("The bus is late.", []), (f"I love you {word}.", ["love"])) for word in ["all", "so"] * 15]
    run("train", write_jsonl(Path("late.jsonl"), late), "--rules", "rules", "--ripper", "none", "-o", "model")
    assert labels_of(pipeline(model="model", rules=["rules"])("Well, the bus is late again.")) == [[]]
    with_class(["bus", "tram"])
    assert labels_of(pipeline(model="model", rules=["rules"])("Well, the tram is late again.")) == [["love"]]


def test_the_prefilter_passes_over_no_match(monkeypatch):
    rules = RuleSet(read_rule_files(shipped_rules_folder()))
    texts = [text for rule in rules.rules[::3] for text in rule.examples[:1] + rule.near_misses[:1]]
    words = read_words([spacy.blank("en")("\n".join(texts))], "lines")
    filtered = rules.find(words)
    patterns = sum(len(rule.patterns) for rule in rules.rules)
    monkeypatch.setattr(Matcher, "possible", lambda *_: np.ones((len(words), patterns), bool))
    np.testing.assert_equal(vars(rules.find(words)), vars(filtered))
    assert len(filtered.rule) > len(texts) / 2


def test_a_saved_pipeline_outlives_its_rule_file():
    pipeline(model="rules", rules=[rule_file()]).to_disk("saved")
    Path("mine.toml").unlink()
    assert labels_of(spacy.load("saved")("Feed the dog.")) == [["pets"]]


def test_check_shows_hits_and_precision():
    rules = rule_file('[[rule]]\nid = "any.love"\nlabel = "love"\npatterns = ["love|ladder"]')
    row = next(line for line in run("rules", "check", rules, "--corpus", TEST).stdout.split("\n") if "any" in line)
    assert row.split() == ["any.love", "love", "3", "3", "2", "0.667"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Feed the old cat", "Walk the dog", "does not fire on its example 1"),
        ("The cat was fed", "Feed a dog", "fires on its near miss 1"),
        ("(cat|dog)", "(cat|dog", '"(" is not closed'),
        ("(cat|dog)", "@pet", 'no class "pet"'),
        ("patterns", "pattern", 'unknown key "pattern"'),
        ('"pets"', "pets", "line 4"),
    ],
)
def test_check_names_what_is_wrong(old, new, message):
    assert message in run("rules", "check", rule_file(MINE.replace(old, new)), status=1).stderr


@pytest.mark.extras
def test_rules_that_need_a_tagger():
    assert list(failed_examples(RuleSet(read_rule_files(shipped_rules_folder())), spacy.load("en_core_web_sm"))) == []


@pytest.mark.extras
def test_wordnet_fills_a_class():
    run("rules", "expand", rule_file("[classes]\nmine = []  # wordnet: afraid.a.01 -numb ^dead.a.01\n" + MINE))
    words = read_rule_files(Path("mine.toml"))[0].classes["mine"][0].split("|")
    assert {"afraid", "terrified", "alive"} <= set(words) and "numb" not in words
