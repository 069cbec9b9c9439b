import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy
from conftest import note, pipeline, run, write_jsonl
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from corpus_tools.corpus.spacy_reader import read_any_codebook
from spacy_suicide_sent.labelling.classifiers import Calibration, VoterUnion
from spacy_suicide_sent.labelling.loading import load_model
from spacy_suicide_sent.training.adequacy import held_out_score


def trained_on(name, *lines):
    records = [note(*lines, ("It is late and we are all at home now.", [])) for _ in range(3)]
    run("train", write_jsonl(Path("corpus.jsonl"), records), "-o", name, "--system", "paper-2")
    return load_model(name)


@pytest.mark.parametrize(("sentence", "names"), [("tell {} to go", "kowalski okafor"), ("tell dr {}", "zzyzx quuxo")])
def test_a_model_is_the_same_whichever_surname_its_corpus_has(sentence, names):
    first, second = (trained_on(name, (sentence.format(name), ["instructions"])) for name in names.split())
    assert len(first.lookup.keys) == 1 and np.array_equal(first.lookup.keys, second.lookup.keys)
    assert np.array_equal(*(model.classifiers.voters["naive_bayes"].ngrams for model in (first, second)))


def test_a_label_that_the_corpus_lacks_keeps_the_bases_naive_bayes():
    paper = trained_on("paper", ("The key is here.", ["information"]))
    base = pipeline(model="fast")
    model = base.get_pipe("suicide_sent").label_model
    unions = model.classifiers.unions | {"information": VoterUnion(0.5, {"naive_bayes": Calibration()})}
    voters = model.classifiers.voters | {"naive_bayes": paper.classifiers.voters["naive_bayes"]}
    classifiers = replace(model.classifiers, unions=unions, voters=voters)
    base.get_pipe("suicide_sent").label_model = replace(model, classifiers=classifiers)
    base.to_disk("with-bayes")
    run("train", write_jsonl(Path("new.jsonl"), [note(("I love you.", ["love"]))]), "--base", "with-bayes", "-o", "new")
    text = "The key is in the drawer."
    before, after = (spacy.load(name)(text)[:]._.emotion_scores["information"] for name in ("with-bayes", "new"))
    assert before == after > 0.5


def test_a_label_beats_chance_only_where_its_sentences_score_higher():
    targets = np.repeat([1.0, 0.0], [15, 200])
    verdicts = [held_out_score(scores, targets, 0.5).beats_chance for scores in (targets, 1 - targets, 0 * targets)]
    assert verdicts == [True, False, False]


@pytest.mark.filterwarnings("ignore::spacy_suicide_sent.training.adequacy.TrainingWarning")
def test_initialize_takes_a_spreadsheet_codebook_and_the_template_scores_its_scheme():
    Path("lab.csv").write_text("label,definition,examples\nhomesick,The writer misses home.,I ache for the farm.\n")
    run("template", "study")
    nlp = load_model_from_config(load_config("study/configs/config.cfg"), auto_fill=True)
    gold = nlp.make_doc("I ache for the farm.")
    gold.spans["lab"] = [gold.char_span(0, len(gold.text), "homesick")]
    examples = [Example(nlp.make_doc(gold.text), gold)]
    nlp.get_pipe("suicide_sent").initialize(lambda: examples, codebook="lab.csv")
    assert nlp.get_pipe("suicide_sent").labels == read_any_codebook(Path("lab.csv")).names == ("homesick",)
    weights, scores = nlp.config["training"]["score_weights"], nlp.evaluate(examples)
    assert sum(weight * scores[name] for name, weight in weights.items() if weight is not None) == 1


def own_word(author):
    return "apple river chair cloud piano tiger lemon bridge candle forest hammer island jacket mirror".split()[author]


def test_cross_validation_gives_no_credit_for_knowing_the_author():
    lines = [(f"My {own_word(author)}.", ["instructions"] * (author % 2)) for author in range(14)]
    records = [note(line, author=str(author)) for author, line in enumerate(lines) for _ in range(4)]
    arguments = ["crossval", write_jsonl(Path("corpus.jsonl"), records), "--system", "paper-2", "--folds", 2, "--json"]
    assert json.loads(run(*arguments).stdout)["micro_f1"] < 0.7


def test_the_word_commands_give_no_credit_for_knowing_the_author():
    rows = [{"author": n, "label": n % 2, "text": f"My {own_word(n)}."} for n in range(14) for _ in range(4)]
    pd.DataFrame(rows).to_csv("posts.csv", index=False)
    found = json.loads(run("words", "embed", "posts.csv", "--folds", 2, "--json").stdout)
    assert found["systems"]["naive_bayes"]["auc"] == 0.5
    arguments = ["words", "compare", "posts.csv", "--vectors", "bundled", "--repeats", 1]
    assert run(*arguments).stdout == run(*arguments, "--group-by", "author").stdout


def test_checking_names_the_rules_whose_examples_need_a_tagger():
    rule = 'id = "mine.verb"\nlabel = "instructions"\npatterns = ["<start> _/VB"]\nexamples = ["Go home."]'
    Path("mine.toml").write_text(f"[[rule]]\n{rule}")
    assert "add --tagger: mine.verb" in run("rules", "check", "mine.toml").stderr
