import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, run
from sklearn.ensemble import AdaBoostClassifier

from corpus_tools import read_histories
from spacy_suicide_sent.authors.questionnaire import agreement
from spacy_suicide_sent.authors.screening import metrics
from spacy_suicide_sent.authors.screening.model import ScreeningModel
from spacy_suicide_sent.authors.screening.paper import fit_adaboost
from spacy_suicide_sent.authors.screening.screener import Screener
from spacy_suicide_sent.errors import InputError

POSTS = ROOT / "examples" / "histories.csv"
HISTORIES = read_histories(POSTS)
LOW, PLAIN = "I feel hopeless and I can't go on.", "You could try the new bakery by the station."
SUBJECT = """<INDIVIDUAL><ID> s1 </ID>
<WRITING><TITLE> </TITLE><DATE> 2019-05-02 10:00:00 </DATE><TEXT> Later &amp; last. </TEXT></WRITING>
<WRITING><TITLE> First </TITLE><DATE> 2018-01-02 10:00:00 </DATE><INFO>post</INFO><TEXT> </TEXT></WRITING>
</INDIVIDUAL>"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screening") / "model"
    run("screen", "train", POSTS, "-o", folder)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return ScreeningModel.load(folder)


def erisk(subject=SUBJECT, truth="s1\t1\n"):
    Path("erisk/data").mkdir(parents=True)
    Path("erisk/data/s1.xml").write_text(subject)
    Path("erisk/golden_truth.txt").write_text(truth)
    return "erisk"


def test_the_published_values_of_the_measures():
    one = np.array([1])
    assert metrics.erde(one, np.array([1.0]), 5) == pytest.approx(0.017986, abs=1e-6)
    assert metrics.speed(one, np.array([10.0])) == pytest.approx(0.964914, abs=1e-6)
    found = metrics.decision_metrics(np.array([1, 1, 0, 0]), np.array([10, np.inf, 3, np.inf]))
    assert (found["precision"], found["recall"], found["latency"]) == (0.5, 0.5, 10)
    assert found["erde50"] == pytest.approx((0 + 1 + 0.5 + 0) / 4)
    assert found["latency_weighted_f1"] == pytest.approx(0.5 * 0.964914)


def test_ranks_one_and_two_are_not_discounted():
    found = metrics.ranking_metrics(np.array([0, 1, 0, 1]), [0.9, 0.8, 0.7, 0.6])
    assert found == pytest.approx({"p@10": 0.2, "ndcg@10": 1.5 / 2, "ndcg@100": 1.5 / 2})


def test_undefined_measures_are_nan():
    found = metrics.decision_metrics(np.array([1, 0]), np.full(2, np.inf))
    assert found["recall"] == 0 and all(math.isnan(found[key]) for key in ("precision", "latency", "speed"))


def test_erisk_folders():
    [history] = read_histories(erisk())
    assert (history.author, history.writings, history.label) == ("s1", ["First", "Later & last."], 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"subject": SUBJECT.replace("&amp;", "&")}, "s1.xml:2: malformed XML"),
        ({"subject": '<!DOCTYPE x [<!ENTITY a "b">]>' + SUBJECT}, "s1.xml:1: a DOCTYPE"),
        ({"subject": SUBJECT.replace("2018-01-02", "01/02/2018")}, "s1.xml:3: give the order"),
        ({"truth": "s2 1"}, "s1.xml: this author has no label"),
        ({"truth": "s1 1\ns1 0"}, "golden_truth.txt:2"),
        ({}, "single class"),
    ],
)
def test_bad_histories_are_named(change, message):
    assert message in run("screen", "train", erisk(**change), "-o", "model", status=1).stderr


def test_tables_are_sorted_and_an_author_has_one_label():
    Path("a.csv").write_text("User,order,label,text\nx,10,1,Last\nx,9,,First\nx,9.5,1,\n")
    assert read_histories("a.csv")[0].writings == ["First", "", "Last"]
    Path("a.csv").write_text("author,label,text\nx,1,One\nx,0,Two\n")
    with pytest.raises(InputError, match=r"a\.csv:3: this author has two labels"):
        read_histories("a.csv")


def test_predict_scores_new_authors_and_says_why(folder):
    Path("new.csv").write_text(f"author,text\na,{PLAIN}\na,{LOW}\na,{LOW} So tired.\nb,{PLAIN}\nc,\n")
    run("screen", "predict", folder, "new.csv", "-o", "out.csv")
    table = pd.read_csv("out.csv")
    assert list(table) == ["author", "score", "decision"] and table["decision"].tolist() == [1, 0, 0]
    run("screen", "predict", folder, "new.csv", "-o", "why.csv", "--why")
    why = pd.read_csv("why.csv").iloc[0]
    assert "emotion hopelessness +" in why["features"] and why["writings"].endswith("1")


def test_rounds_give_what_whole_histories_give(model):
    screener = Screener(model)
    assert max(screener.replay(HISTORIES)) == max(len(history.writings) for history in HISTORIES)
    for history, whole in zip(HISTORIES, model.predict(HISTORIES), strict=True):
        subject, (_, alerted) = screener.subjects[history.author], model.trajectory(history)
        assert subject.score == pytest.approx(whole["score"], abs=1e-4)
        assert subject.alert == (alerted.argmax() + 1 if alerted.any() else None)


def test_an_alert_is_final_and_a_state_resumes(model, folder):
    def writing(number, content, nick="a"):
        return {"id": 1, "number": number, "nick": nick, "redditor": 7, "title": "", "content": content, "date": ""}

    screener = Screener(model)
    screener.round([writing(0, LOW), writing(0, PLAIN, "b")])
    for number in range(1, 6):
        screener.round([writing(number, LOW)])
    screener.save("state.zip")
    resumed = Screener.resume(ScreeningModel.load(folder), "state.zip")
    later = [writing(5, LOW), writing(6, f"{PLAIN} " * 200)]
    answer = resumed.round(later)
    assert answer == screener.round(later[1:])
    assert [(one["nick"], one["decision"], one["score"] < 0.5) for one in answer] == [("a", 1, True), ("b", 0, True)]
    with pytest.raises(InputError, match="item 1 of the round"):
        resumed.round([{"content": LOW}])


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"submissionId": "x", "targetSubject": "a", "number": 0, "body": LOW, "comments": []}, "eRisk 2025"),
        ({"nick": "a", "text": LOW}, 'neither "content" nor "title"'),
        ({"nick": "a", "content": [LOW]}, '"content" is missing or of the wrong type'),
        (LOW, '"nick" is missing'),
    ],
)
def test_a_round_of_another_shape_is_refused(model, item, message):
    with pytest.raises(InputError, match=message):
        Screener(model).round([item])


def test_a_decisions_file_scores_as_the_model_does(folder):
    run("screen", "replay", folder, POSTS, "-o", "decisions.txt")
    from_file = json.loads(run("screen", "evaluate", POSTS, "--decisions", "decisions.txt", "--json").stdout)
    assert from_file.items() <= json.loads(run("screen", "evaluate", POSTS, "--model", folder, "--json").stdout).items()


def test_cross_validation_by_author():
    assert json.loads(run("screen", "evaluate", POSTS, "--folds", 2, "--json").stdout)["auc"] > 0.8


def test_no_name_is_saved():
    names = " Quarrington 5550187, Baker's, HUNTER"
    pd.read_csv(POSTS).assign(text=lambda t: t["text"] + names).to_csv("named.csv", index=False)
    run("screen", "train", "named.csv", "-o", "model", "--system", "paper-1")
    saved = b"".join(path.read_bytes() for path in Path("model").iterdir()).lower()
    assert not any(name in saved for name in (b"quarrington", b"5550187", b"baker's", b'"baker"', b"hunter"))


def test_compiled_stumps_are_adaboost():
    random = np.random.default_rng(0)
    profiles, labels = random.random((60, 1), np.float32), random.integers(2, size=60)
    expected = AdaBoostClassifier(n_estimators=100, random_state=0).fit(profiles, labels).decision_function(profiles)
    assert fit_adaboost(profiles, labels, 0).logits(profiles) == pytest.approx(expected)


def test_the_questionnaires_measures():
    truth, estimate = ["0"] * 21, ["0"] * 21
    truth[:4], truth[15], estimate[15] = "3333", "1a", "1b"
    assert agreement([truth], [estimate]) == pytest.approx(
        {"AHR": 16 / 21, "ACR": 17 / 21, "ADODL": 51 / 63, "DCHR": 0}
    )


@pytest.mark.extras
def test_the_papers_runs():
    scores = {}
    for system in ("paper-1", "paper-2", "paper-3", "distance"):
        run("screen", "train", POSTS, "-o", system, "--system", system, "--no-normality")
        scores[system] = np.array([row["score"] for row in ScreeningModel.load(system).predict(HISTORIES)])
        assert np.mean((scores[system] >= 0.5) == [history.label for history in HISTORIES]) > 0.8
    first_is_surer = abs(scores["paper-1"] - 0.5) > abs(scores["paper-2"] - 0.5)
    assert scores["paper-3"] == pytest.approx(np.where(first_is_surer, scores["paper-1"], scores["paper-2"]))
    screener = Screener(ScreeningModel.load("paper-1"))
    text = " ".join(next(history for history in HISTORIES if history.label).writings)
    assert [screener.round([{"nick": "a", "content": text}])[0]["decision"] for _ in range(10)] == [0] * 9 + [1]


@pytest.mark.extras
def test_the_questionnaire_beats_the_median_on_answers_that_follow_the_label(folder):
    def answers(history):
        return [f"{2 * history.label}{'b' * history.label * (item in (16, 18))}" for item in range(1, 22)]

    Path("true.txt").write_text("".join(f"{h.author} {' '.join(answers(h))}\n" for h in HISTORIES))
    printed = run("screen", "questionnaire", folder, POSTS, "-o", "out.txt", "--answers", "true.txt", "--json")
    found = json.loads(printed.stdout)
    assert found["fitted"]["ADODL"] > found["paper"]["ADODL"] > found["median"]["ADODL"]
    assert [len(line.split()) for line in Path("out.txt").read_text().splitlines()] == [22] * len(HISTORIES)


def test_pictures_and_the_group_table(folder):
    run("screen", "plot", folder, POSTS, "--author", HISTORIES[0].author, "-o", "author.svg")
    run("groups", POSTS, "-o", "groups.csv", "--plot", "groups.svg")
    assert "hopelessness" in Path("author.svg").read_text() and "Cliff" in Path("groups.svg").read_text()
    assert pd.read_csv("groups.csv", index_col="marker").loc["negative_emotion", "cliffs_delta"] > 0.5
