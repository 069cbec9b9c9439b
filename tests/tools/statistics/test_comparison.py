from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from conftest import note, run, write_jsonl
from inference import SCENARIOS, findings
from simulation import Simulation
from statsmodels.stats.multitest import multipletests

import corpus_tools
from corpus_tools.statistics.sampling import SamplePlan
from corpus_tools.statistics.wording import describe
from spacy_suicide_sent.errors import InputError

AUTHORS = 60
SITES = np.array(["east", "north", "west"] * (AUTHORS // 3))


@pytest.fixture(scope="module")
def simulation():
    simulation = Simulation(np.random.default_rng(1), AUTHORS, length=6)
    simulation.add_label("love", np.where(SITES == "north", 0.6, 0.2))
    simulation.add_label("guilt", 0.2)
    return simulation


@pytest.fixture(scope="module")
def predictions(simulation):
    return simulation.predictions(site=SITES, age=np.arange(AUTHORS) * 7 % 41 + 18, is_north=SITES == "north")


@pytest.fixture(scope="module")
def documents(simulation, predictions):
    frame = pd.DataFrame([record.fields for record in predictions]).assign(length=simulation.sentences)
    frame["share"] = np.bincount(simulation.document, simulation.predicted["love"]) / frame["length"]
    frame["weight"] = frame["length"] / (1 + 0.1 * (frame.groupby("author")["id"].transform("count") - 1))
    return frame.assign(post_number=frame.groupby("author").cumcount() + 1)


def compare(*arguments, **settings):
    return corpus_tools.compare(*arguments, model="fast", **settings)


def fitted(formula, frame):
    formula = f"share ~ {formula} + np.log(length) + I(np.log(length) ** 2)"
    return smf.wls(formula, frame, weights=frame["weight"]).fit().params


def predicted(labels, **fields):
    return note(*((f"Text {fields['id']}.", own) for own in labels), model="fast", **fields)


def test_effects_agree_with_statsmodels_and_a_jackknife_of_refits(predictions, documents):
    row = compare(predictions, "site", adjust="age", measures="love").set_index("group").loc["north"]
    effect = fitted("site + age", documents)["site[T.north]"]
    assert row["effect"] == pytest.approx(effect, rel=1e-3)
    refits = [fitted("site + age", documents.query("author != @one")) for one in documents["author"].unique()]
    error = np.sqrt(sum((refit["site[T.north]"] - effect) ** 2 for refit in refits))
    assert 1.96 < (row["high"] - row["effect"]) / error < 2.2
    assert (row["reference"], row["clusters"], row["adjusted_for"]) == ("east", AUTHORS, "length, age")


def test_trends_agree_with_statsmodels_between_and_within_authors(predictions, documents):
    (between,) = compare(predictions, "age", measures="love")["effect"]
    assert between == pytest.approx(fitted("age", documents)["age"], rel=1e-3)
    (within,) = compare(predictions, "post_number", measures="love", within_authors=True)["effect"]
    changing = documents[documents["author"].duplicated(keep=False)]
    assert within == pytest.approx(fitted("post_number + author", changing)["post_number"], rel=1e-3)


def test_it_finds_the_planted_difference_whatever_the_reference(predictions):
    table = compare(predictions, "site").groupby("measure").first()
    assert table.loc["love", "q"] < 0.001 < 0.05 < table.loc["guilt", "q"]
    assert table["q"].tolist() == pytest.approx(multipletests(table["p"], method="fdr_bh")[1], rel=1e-2)
    assert compare(predictions, "site", reference="West").groupby("measure").first()["p"].equals(table["p"])


@pytest.mark.parametrize("name", ["only length differs", "only the authors differ"])
def test_it_seldom_finds_what_is_not_there(name):
    assert np.mean(list(findings(SCENARIOS[name], corpora=5).values())) <= 0.06


def test_a_share_that_only_follows_length_is_no_difference():
    random = np.random.default_rng(0)
    lengths = random.integers(1, 16, 500)
    corpus = [
        predicted(
            [["love"] if random.random() < 0.1 + 0.2 * np.log(length) else [] for _ in range(length)],
            id=number,
            decade="late" if random.random() < length / 16 else "early",
        )
        for number, length in enumerate(lengths)
    ]
    assert compare(corpus, "decade", length=False)["p"].item() < 0.01 < 0.05 < compare(corpus, "decade")["p"].item()


@pytest.mark.filterwarnings("ignore:.*(all but|identical)")
@pytest.mark.parametrize("kind", ["sentences are added", "the label picks the template", "lengths do not overlap"])
def test_adjusting_for_length_hides_no_planted_difference(kind):
    random, corpus = np.random.default_rng(0), []
    for number in range(200):
        site, plain = number % 2, ("The bus came at nine.", [])
        has_love = random.random(12 if site else 3) < (0.35 if site else 0.1)
        lines = {
            "sentences are added": [plain] * 3 + [("I love you.", ["love"])] * has_love[:3].sum(),
            "the label picks the template": [("Love you.", ["love"]), ("Bye.", [])] if has_love[0] else [plain] * 2,
            "lengths do not overlap": [("Love you.", ["love"]) if one else plain for one in has_love[number % 3 :]],
        }[kind]
        corpus.append(note(*lines, model="fast", site=site))
    row = compare(corpus, "site").iloc[0]
    assert row["p"] < 0.001
    assert row["effect"] == pytest.approx(row["mean"] - row["reference_mean"], rel=0.2)


def test_small_codes_are_groups_and_a_covariate_that_adds_nothing_is_not_claimed(predictions):
    coded = [record.fields | {"race": record.fields["age"] % 7 + 1} for record in predictions]
    assert compare(coded, "race", measures="love")["group"].tolist() == list("234567")
    with pytest.warns(UserWarning, match='"age" is already held equal'):
        assert set(compare(coded, "post_number", within_authors=True, adjust="age")["adjusted_for"]) == {"length"}


def test_a_small_group_without_a_rare_label_is_no_finding():
    corpus = [predicted([["love"] if n % 20 == 10 else []], id=n, site="a" if n < 8 else "b") for n in range(1000)]
    assert compare(corpus, "site")["p"].item() > 0.3


def test_validation_takes_out_a_difference_that_is_the_models():
    simulation = Simulation(np.random.default_rng(0), 200, length=6)
    is_second = np.arange(200) % 2
    simulation.add_label("love", 0.3, recall=0.3 + 0.6 * is_second)
    predictions = simulation.predictions(site=is_second)
    sample = simulation.labelled(predictions, SamplePlan(120, by=("site",)))
    corrected = compare(predictions, "site", validation=sample)
    assert compare(predictions, "site")["p"].item() < 0.001 < 0.05 < corrected["p"].item()
    assert "Egami et al. 2023" in " ".join(describe(corrected.to_dict("records")).sentences)


def test_dates_give_a_change_per_year():
    days = pd.date_range("2010-01-13", periods=10, freq="365D")
    corpus = [
        predicted([["love"]] * number + [[]] * (10 - number), id=number, date=day.strftime("%m/%d/%Y"))
        for number, day in enumerate(days)
    ]
    row = compare(corpus, "date").iloc[0]
    assert (row["per"], row["effect"]) == ("year", pytest.approx(0.1, abs=1e-3))
    corpus[3]["date"] = "soon"
    with pytest.raises(InputError, match=r"record 4: .* not a date"):
        compare(corpus, "date")


def test_what_cannot_be_compared_is_refused(predictions):
    with pytest.raises(InputError, match="cannot be told apart from site"):
        compare(predictions, "is_north", adjust="site")
    with pytest.raises(InputError, match="authors in whom it changes"):
        compare(predictions, "site", within_authors=True)
    two_writers = [predicted([["love"] if n % 2 else []], id=n, author=n % 2, site=n % 2) for n in range(100)]
    with pytest.raises(InputError, match="under 5 authors"):
        compare(two_writers, "site")


def test_blank_cells_and_tiny_groups_are_left_out_aloud():
    sites = ["a", "b"] * 10 + ["", "NA", "c"]
    with pytest.warns(UserWarning) as caught:
        table = compare([predicted([["love"] * (n % 3 == 0)], id=n, site=one) for n, one in enumerate(sites)], "site")
    assert ["2 document" in str(caught[0].message), "1 group" in str(caught[1].message)] == [True, True]
    assert table[["group", "documents"]].to_numpy().tolist() == [["b", 20]]


def test_the_command_gives_markers_only_when_asked_and_a_figure():
    corpus = [
        note(("I was here. " * (1 + n % 3) if n % 2 else "We were there. " * (1 + n % 3), ["love"]), site=n % 2)
        for n in range(30)
    ]
    write_jsonl(Path("in.jsonl"), corpus)
    run("compare", "in.jsonl", "--gold", "--by", "site", "-o", "labels.csv", "--figure", "labels.svg")
    assert pd.read_csv("labels.csv")[["measure", "p"]].to_numpy().tolist() == [["love", 1]]
    assert "Difference from site" in Path("labels.svg").read_text(encoding="utf-8")
    run("compare", "in.jsonl", "--gold", "--by", "site", "--markers", "-o", "all.csv")
    table = pd.read_csv("all.csv", index_col="measure")
    assert table.loc["first_singular", "q"] < 0.001 < table.loc["first_singular", "effect"]
    assert "word_count" not in table.index


def test_a_row_for_each_author_with_the_change_over_their_posts():
    posts = [("wren", "2020-03-01", ["love"]), ("Wren", "2020-01-01", []), ("wren", "2020-02-01", ["love"])]
    posts += [("moss", "2021-01-01", []), ("[deleted]", "2021-01-01", ["love"])]
    corpus = [predicted([own], id=n, author=name, date=day, age=len(name)) for n, (name, day, own) in enumerate(posts)]
    with pytest.warns(UserWarning, match="1 document"):
        table = corpus_tools.per_author(corpus, model="fast").set_index("author")
    assert table.loc["wren", ["age", "documents", "love_share", "love_change"]].tolist() == [4, 3, 0.6667, 1]
    assert pd.isna(table.loc["moss", "love_change"])
    assert "date" not in table
