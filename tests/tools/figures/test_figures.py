import csv
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from conftest import EXAMPLES, run
from pypdf import PdfReader

from corpus_tools.figures.intervals import draw_effects, draw_shares, draw_trajectories
from corpus_tools.figures.saving import new_figure, picture
from spacy_suicide_sent.authors.groups import compare_groups
from spacy_suicide_sent.errors import InputError

ODD_NAMES = ["$5 to $10", "_first", "<b>&", "Женщины", "对照组"]


def share(label="love", value=0.25, **columns):
    low, high = (None, None) if value is None else (value / 2, value * 2)
    figures = {"sentences": 40, "sentence_share": value, "sentence_low": low, "sentence_high": high}
    return {"label": label, **figures, **columns}


def effect(measure="love", value=0.05, **columns):
    row = {"measure": measure, "kind": "label", "by": "arm", "group": "cases", "reference": "controls", "per": None}
    row |= {"effect": value, "low": value - 0.02, "high": value + 0.02, "p": 0.01, "q": 0.04}
    return row | dict.fromkeys(("clustered_by", "adjusted_for", "within_authors", "validated_documents")) | columns


def words_in(path):
    return " ".join(text.text for text in ElementTree.parse(path).findall(".//{*}text"))


def drawn(draw, *arguments, name="figure.svg"):
    with picture(Path(name)) as figure:
        draw(figure, *arguments)
    return words_in(name) if name.endswith(".svg") else Path(name).read_bytes()


@pytest.mark.parametrize("more", [[], ["a sixth", ""]])
def test_groups_keep_their_own_names(more):
    words = drawn(draw_shares, [share(arm=name) for name in ODD_NAMES + more], ["arm"])
    assert all(name in words for name in ODD_NAMES) and ("(blank)" in words) == bool(more)


def test_shares_are_in_per_cent_and_say_whether_they_are_corrected():
    words = drawn(draw_shares, [share(), share("fear", None)], [])
    assert "25.0 (12.5 to 50.0)" in words and "no estimate" in words and "are not corrected" in words
    assert "are corrected for the model's errors" in drawn(draw_shares, [share(validated_documents=50)], [])


def test_long_names_that_differ_at_the_end_stay_apart():
    words = drawn(draw_shares, [share(arm="word " * 200 + end) for end in ("one\x00\uffff", "two")], ["arm"])
    assert "one" in words and "two" in words and words.count("word") < 60


def test_effects_of_labels_and_markers_have_their_own_units():
    markers = [effect(f"marker{number}", number / 100, kind="marker") for number in range(40)]
    words = drawn(draw_effects, [effect(), *markers])
    assert "love (q = 0.040)" in words and "5.0 (3.0 to 7.0)" in words and "cases" in words
    assert 'arm "controls" (percentage points' in words and '"controls" (standard deviations)' in words
    assert "marker39" in words and "marker9 " not in words and "Of 40 markers" in words
    assert "Change per year in date" in drawn(draw_effects, [effect(by="date", group=None, reference=None, per="year")])


def test_a_trajectory_runs_in_the_order_of_its_numbers_and_breaks_where_one_is_missing():
    rows = [share(value=value, week=week) for week, value in (("10", 0.3), ("2", 0.1), ("3", None), ("", 0.4))]
    with new_figure() as figure:
        draw_trajectories(figure, rows, "week", ["week"])
    np.testing.assert_allclose(figure.axes[0].lines[0].get_xydata(), [[2, 10], [3, np.nan], [10, 30]])
    assert "no week are left out" in figure.get_supxlabel().replace("\n", " ")


def test_trajectories_of_many_groups_along_dates():
    rows = [share(day=day, site=f"_site{site}") for day in ("2020-01", "2021-06-30T10:00Z") for site in range(7)]
    words = drawn(draw_trajectories, rows, "day", ["site"])
    assert "2021" in words and all(f"_site{site}" in words for site in range(7))


@pytest.mark.parametrize("days", [["12/31/2019", "01/02/2022", "NA"], ["1577750400", "1641081600"]])
def test_dates_are_read_as_the_tables_read_them(days):
    assert "2021" in drawn(draw_trajectories, [share(date=day) for day in days], "date", []).split()


@pytest.mark.parametrize("values", [["a", "1"], ["01/02/2020"], ["inf", "1"], [""]])
def test_other_values_have_no_place_on_an_axis(values):
    with pytest.raises(InputError):
        drawn(draw_trajectories, [share(week=value) for value in values], "week", [])


@pytest.mark.parametrize("name", ["figure.svg", "figure.PDF", "figure.png"])
def test_the_same_table_gives_the_same_bytes_whatever_the_users_settings(name):
    drawn(draw_shares, [share()], [], name=name)
    first = Path(name).read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 20}):
        drawn(draw_shares, [share()], [], name=name)
    assert Path(name).read_bytes() == first and b"Matplotlib" not in first and b"Date" not in first


def test_a_pdf_has_text_and_no_type_3_font():
    assert b"Type3" not in drawn(draw_shares, [share(arm="Женщины")], ["arm"], name="figure.pdf")
    assert "Женщины" in PdfReader("figure.pdf").pages[0].extract_text()


def test_a_letter_that_the_main_font_lacks_is_taken_from_another(capsys):
    drawn(draw_shares, [share(arm="\u210a")], ["arm"], name="figure.pdf")  # In matplotlib's STIX fonts.
    assert not capsys.readouterr().err
    drawn(draw_shares, [share(arm="\U00018aff")], ["arm"], name="figure.pdf")
    assert "no installed font" in capsys.readouterr().err


def test_refusals_leave_no_file():
    with pytest.raises(InputError, match="ends in one of"):
        drawn(draw_shares, [share()], [], name="figure.jpg")
    with pytest.raises(InputError, match="at most 60 groups"):
        drawn(draw_shares, [share(author=number) for number in range(61)], ["author"])
    with pytest.raises(InputError, match="nothing to draw"):
        drawn(draw_effects, [])
    assert not list(Path().iterdir())


def test_importing_the_figures_loads_no_heavy_library():
    script = "import sys, corpus_tools.figures.intervals, corpus_tools.figures.saving; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "matplotlib", "pandas"} & set(loaded)


def test_the_groups_figure_names_the_classes_and_prints_the_p_that_selects():
    with (EXAMPLES / "histories.csv").open(encoding="utf-8") as file:
        posts = [row | {"label": ["Control", "Ward"][int(row["label"])]} for row in csv.DictReader(file)]
    with Path("posts.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(posts[0]))
        writer.writeheader()
        writer.writerows(posts)
    run("groups", "posts.csv", "--positive", "ward", "--no-normality", "--plot", "groups.svg")
    words = words_in("groups.svg")
    assert 'more in "Ward"' in words and '"Control"' in words
    selected = [float(after.split()[1].rstrip(",")) for after in words.split("† (p")[1:]]
    assert selected and max(selected) < 0.05


def test_the_interval_of_cliffs_delta_holds_the_truth():
    markers = np.random.default_rng(0).exponential(size=(24, 20))
    is_positive = np.arange(24) < 8
    markers[:, 0] = is_positive
    rows = {row["marker"]: row for row in compare_groups(markers, is_positive, list(map(str, range(20))))}
    apart = rows.pop("0")
    assert apart["cliffs_delta"] == 1 and 0 < apart["cliffs_delta_low"] < 0.5
    assert sum(row["cliffs_delta_low"] < 0 < row["cliffs_delta_high"] for row in rows.values()) >= 17
