from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES, TEST, note, read_jsonl, run, write_jsonl
from inference import coverage
from simulation import Simulation

import corpus_tools
from corpus_tools.statistics.proportions import Counts
from corpus_tools.statistics.sampling import SamplePlan
from spacy_suicide_sent.errors import InputError


@pytest.fixture(scope="module")
def simulation():
    simulation = Simulation(np.random.default_rng(0), authors=120, length=5)
    simulation.add_label("love", 0.3)
    simulation.add_label("pride", 0.01)
    return simulation


@pytest.fixture(scope="module")
def predictions(simulation):
    return simulation.predictions(site=np.array(["north", "south"] * 60))


def shares_of(*arguments, **settings):
    return corpus_tools.shares(*arguments, model="fast", **settings).set_index("label")


def predicted(*lines, **fields):
    record = note(*lines, model="fast", **fields)
    record["sentences"][0]["scores"] = {"love": 0.5, "entrapment": 0.5}
    return record


def test_intervals_cover_the_truth_when_sentences_cluster():
    random, covered = np.random.default_rng(0), 0
    for _ in range(300):
        totals = random.integers(2, 30, 40)
        low, high = Counts(random.binomial(totals, random.beta(0.5, 2, 40)), totals, np.arange(40)).proportion.interval
        covered += low <= 0.2 <= high
    assert 0.9 < covered / 300 < 0.99


def test_corrected_intervals_hold_the_truth_where_uncorrected_ones_do_not():
    held = coverage(corpora=8, designs=[(60, True)]).mean(axis=1)
    assert held["corrected"].item() > 0.9
    assert held["uncorrected"].item() < 0.5


def test_the_estimate_is_that_of_prediction_powered_inference(simulation, predictions):
    sample = simulation.labelled(predictions, SamplePlan(60))
    row = shares_of(predictions, validation=sample).loc["love"]
    in_sample = np.isin(simulation.document, [record.fields["id"] for record in sample])
    true, everywhere = simulation.true["love"][in_sample], simulation.predicted["love"]
    slope, _ = np.polyfit(everywhere[in_sample].astype(float), true, 1)
    expected = true.mean() + slope * (everywhere.mean() - everywhere[in_sample].mean())
    assert row["sentence_share"] == pytest.approx(expected, abs=1e-4)
    assert row["uncorrected_sentence_share"] == pytest.approx(everywhere.mean(), abs=1e-4)


def test_it_is_narrower_than_the_sample_alone(simulation, predictions):
    samples = [simulation.labelled(predictions, SamplePlan(30, seed=seed)) for seed in range(5)]
    corrected = pd.concat(shares_of(predictions, validation=sample, labels="love") for sample in samples)
    alone = pd.concat(shares_of(sample, gold=True, labels="love") for sample in samples)
    assert corrected.eval("sentence_high - sentence_low").sum() < alone.eval("sentence_high - sentence_low").sum()


def test_a_wholly_labelled_corpus_gives_the_gold_shares(simulation, predictions):
    everything = simulation.labelled(predictions, SamplePlan(len(predictions)))
    columns = ["sentence_share", "document_share"]
    assert shares_of(predictions, validation=everything)[columns].equals(shares_of(everything, gold=True)[columns])


def test_the_documents_that_it_asks_for_reach_the_width(simulation, predictions):
    first = shares_of(predictions, validation=simulation.labelled(predictions, SamplePlan(30)), width=0.1).loc["love"]
    assert first["sentence_high"] - first["sentence_low"] > 0.12
    larger = simulation.labelled(predictions, SamplePlan(30 + int(first["sentence_more_to_label"])))
    second = shares_of(predictions, validation=larger, width=0.001).loc["love"]
    assert second["sentence_high"] - second["sentence_low"] == pytest.approx(0.1, abs=0.02)
    assert pd.isna(second["sentence_more_to_label"])


def test_a_group_is_corrected_only_by_its_own_documents(simulation, predictions):
    north = [record for record in predictions if record.fields["site"] == "north"]
    with pytest.warns(UserWarning, match="no corrected share"):
        table = shares_of(predictions, by="site", validation=simulation.labelled(north, SamplePlan(20)))
    assert table.groupby("site")["sentence_share"].count().to_dict() == {"north": 2, "south": 0}
    assert table["uncorrected_sentence_share"].notna().all()


def test_a_scheme_that_nobody_looked_for_is_not_corrected_to_nothing():
    corpus = [predicted((f"Text {number}.", ["entrapment", "love"])) for number in range(20)]
    with pytest.warns(UserWarning, match="other scheme"):
        table = shares_of(corpus, validation=[note((f"Text {number}.", ["love"])) for number in range(8)])
    assert table.loc["love", "sentence_share"] == 1
    assert pd.isna(table.loc["entrapment", "sentence_share"])


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(range(3), "at least 5"), (range(18, 25), "no document with this text"), ([0, 1, 2, 3, 4, 4], "labelled twice")],
)
def test_a_sample_that_cannot_correct_is_refused(texts, cause):
    corpus = [predicted((f"Text {number}.", ["love"])) for number in range(20)]
    with pytest.raises(InputError, match=cause):
        shares_of(corpus, validation=[note((f"Text {number}.", ["love"])) for number in texts])


def test_a_sample_of_another_corpus_or_of_one_file_is_refused(simulation, predictions):
    half = predictions[: len(predictions) // 2]
    with pytest.raises(InputError, match=f"drawn from {len(half)} documents"):
        shares_of(predictions, validation=simulation.labelled(half, SamplePlan(30, by_label=True)))
    for name, part in (("first", half), ("second", predictions[len(half) :])):
        corpus_tools.write_corpus(part, f"{name}.jsonl")
    with pytest.raises(InputError, match=r"second\.jsonl: none of its documents"):
        both = corpus_tools.read_corpus("first.jsonl", "second.jsonl")
        shares_of(both, validation=simulation.labelled(half, SamplePlan(30)))


@pytest.mark.parametrize(("cells", "cause"), [(["love", "?"], 'put "none" for the others'), (["", ""], "all blank")])
def test_a_half_done_sheet_is_refused(cells, cause):
    corpus = [predicted((f"Text {number}.", ["love"]), ("More.", [])) for number in range(8)]
    rows = [(number, text) for number in range(8) for text in (f"Text {number}.", "More.")]
    with pytest.raises(InputError, match=cause):
        shares_of(corpus, validation=pd.DataFrame(rows, columns=["id", "sentence"]).assign(labels=cells * 8))


def test_a_label_that_was_never_predicted_still_gets_its_share():
    corpus = [note((f"Text {number}.", ["love"]), model="fast") for number in range(20)]
    sample = [note((f"Text {number}.", ["love"] if number % 4 else ["pride"])) for number in range(8)]
    assert shares_of(corpus, validation=sample)["sentence_share"].to_dict() == {"love": 0.75, "pride": 0.25}


def test_a_document_counts_only_for_the_labels_that_it_covers():
    corpus = [note((f"Text {n}.", ["love"]), covers=["love"]) for n in range(4)] + [note(("Sorry.", ["guilt"]))]
    assert shares_of(corpus, gold=True)["documents"].to_dict() == {"guilt": 1, "love": 5}


@pytest.mark.filterwarnings("ignore:.*other scheme")
def test_a_sample_that_lost_its_draw_column_is_noticed():
    corpus = [predicted((f"Text {number}.", ["love"] if number < 20 else [])) for number in range(400)]
    with pytest.warns(UserWarning, match="draw column"):
        shares_of(corpus, labels="love", validation=[note((f"Text {number}.", ["love"])) for number in range(10, 30)])


def test_authors_widen_the_interval_unasked_and_few_clusters_are_refused():
    def corpus(column):
        return [predicted((f"Text {n}.", ["love"] if n % 10 < 3 else []), **{column: n % 10}) for n in range(200)]

    by_author, by_document = (shares_of(corpus(column)).loc["love"] for column in ("User ID", "shelf"))
    assert by_author["sentence_high"] > by_document["sentence_high"] + 0.1
    with pytest.raises(InputError, match="only 3 cluster"):
        shares_of([record | {"race": record["shelf"] % 3} for record in corpus("shelf")], group_by="race")


@pytest.mark.parametrize(
    ("cells", "width", "groups"),
    [
        (["Grief", "grief ", "Hope", ""], None, ["", "Grief", "Hope"]),
        (["10", "9", "9.0", "100"], None, ["9", "10", "100"]),
        (["1999", "1990", "2000", "NA"], 10, ["", "1990", "2000"]),
        (["12/7/1982", "3/14/1984", "1/2/1991"], "decade", ["1980", "1990"]),
        (["07.12.1982", "14.03.1984"], "month", ["1982-12", "1984-03"]),
        (["2/14/19", "12/7/82"], "year", ["1982", "2019"]),
        (["20190211", "20201231"], "month", ["2019-02", "2020-12"]),
        (["1577923200", "1593561600"], "quarter", ["2020-01", "2020-07"]),
    ],
)
def test_groups_as_people_type_them(cells, width, groups):
    corpus = [predicted((f"Text {number}.", []), date=cell) for number, cell in enumerate(cells)]
    assert shares_of(corpus, by="date", bin=width, labels="love")["date"].tolist() == groups


def test_a_date_that_could_be_either_month_is_refused():
    with pytest.raises(InputError, match="year first"):
        shares_of([predicted(("Text.", []), date="01/02/2020")], by="date", bin="month")


def test_placeholders_are_mentioned_and_can_be_left_out():
    corpus = [predicted((f"Text {number}.", ["love"])) for number in range(6)]
    write_jsonl(Path("in.jsonl"), corpus + [predicted(("This offender declined to make a statement.", []))] * 6)
    assert "--drop-repeats" in run("shares", "in.jsonl", "--model", "fast").stderr
    assert shares_of("in.jsonl", drop_repeats=True).loc["love", "document_share"] == 1


def test_the_command_and_a_data_frame_agree(simulation, predictions):
    write_jsonl(Path("predicted.jsonl"), [record.fields for record in predictions])
    run("sample", "predicted.jsonl", "--by-label", "-n", 30, "-o", "blank.jsonl")
    sample = [record.fields for record in simulation.labelled(predictions, SamplePlan(30, by_label=True))]
    assert [one["draw"] for one in sample] == [one["draw"] for one in read_jsonl(Path("blank.jsonl"))]
    corpus_tools.write_corpus(sample, "labelled.csv")
    corpus_tools.write_corpus(predictions, "predicted.csv")
    run("shares", "predicted.jsonl", "--validation", "labelled.csv", "-o", "shares.csv", "--figure", "shares.svg")
    frames = corpus_tools.shares(pd.read_csv("predicted.csv"), validation=pd.read_csv("labelled.csv"))
    pd.testing.assert_frame_equal(frames, pd.read_csv("shares.csv"), check_dtype=False)
    assert "love" in Path("shares.svg").read_text(encoding="utf-8")


def test_shares_by_a_column_leave_out_other_languages():
    run("shares", EXAMPLES / "posts.csv", "--by", "forum", "--group-by", "author", "-o", "shares.csv")
    row = pd.read_csv("shares.csv").set_index(["forum", "label"]).loc["grief", "love"]
    assert row[["documents", "documents_with_label", "sentences", "not_english"]].tolist() == [3, 1, 7, 1]
    assert row["sentence_low"] < row["sentence_share"] == 0.1429


def test_shares_need_the_sentences():
    run("annotate", EXAMPLES / "posts.csv", "--rows", "document", "-o", "posts.csv")
    assert "no sentences" in run("shares", "posts.csv", status=1).stderr


def test_shares_of_gold_labels():
    run("shares", TEST, "--gold", "-o", "shares.csv")
    assert pd.read_csv("shares.csv", index_col="label").loc["love", "sentences_with_label"] == 3
