import re
from xml.etree import ElementTree

import pytest
from conftest import note

from corpus_tools.corpus.records import Record
from corpus_tools.report.charts import charts
from spacy_suicide_sent.schemes import shipped_scheme

ODD = "<script>$a$&\x01"


def charts_of(*notes):
    records = [Record(fields, f"notes:{number}") for number, fields in enumerate(notes)]
    return {chart.name: chart for chart in charts(records, shipped_scheme())}


@pytest.fixture(scope="module")
def drawn():
    lines = [("Secret.", labels) for labels in (["love", "guilt"], [], [], [ODD], ["love"])]
    foreign = note(("Geheim.", ["fear"]), model="fast", not_english=True)
    gold = note(("Secret.", ["anger"]))
    return charts_of(note(*lines, model="fast", id="hidden"), note(*lines[::-1], model="fast"), foreign, gold)


def test_the_figures_are_of_english_predictions(drawn):
    love = drawn["shares"].rows[0]
    assert (love["label"], love["sentences"], love["share (%)"]) == ("love", 4, 40)
    assert love["low (%)"] < 40 < love["high (%)"] and "10 sentences" in drawn["shares"].description
    assert drawn["together"].rows[0] == {"label": "love", "with love": None, f"with {ODD}": 0, "with guilt": 2}
    assert list(drawn["position"].rows[0].values()) == ["love", 100, 0, 0, 0, 100]
    assert not any(re.search("fear|anger|Secret|hidden", chart.svg) for chart in drawn.values())


def test_the_svg_can_stand_in_a_page_or_a_file(drawn):
    roots = [ElementTree.fromstring(chart.svg) for chart in drawn.values()]
    assert all(root.tag == "{http://www.w3.org/2000/svg}svg" and root.get("viewBox") for root in roots)
    ids = [element.get("id") for root in roots for element in root.iter() if element.get("id")]
    page = "".join(chart.svg for chart in drawn.values())
    assert len(ids) == len(set(ids)) and set(re.findall(r'(?:href="|url\()#([^")]+)', page)) <= set(ids)
    assert not re.search("<(style|script|image)", page) and "&lt;script&gt;$a$&amp;" in page


def test_one_share_has_one_shade_in_every_row(drawn):
    mesh = ElementTree.fromstring(drawn["position"].svg).find(".//*[@id='chart-position-QuadMesh_1']")
    shares = [share for row in drawn["position"].rows for share in list(row.values())[1:]]
    assert len(set(zip(shares, (cell.get("style") for cell in mesh), strict=True))) == len(set(shares)) == 3


def test_gold_counts_only_where_it_was_given():
    found = charts_of(note(("A.", ["love"])), note(("B.", None)), note(("C.", []), covers=["fear"]))
    assert list(found) == ["shares", "position"]
    assert found["shares"].rows[0]["share (%)"] == found["position"].rows[0]["third (%)"] == 100
    assert charts_of() == charts_of(note(("A.", None))) == charts_of(note(("A.", []))) == {}
