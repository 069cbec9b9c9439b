"""What the xlsx writer makes of awkward cells."""

from datetime import date, datetime
from pathlib import Path

import openpyxl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from corpus_tools.corpus.files import write_sheet

PIECES = ["a", " ", ",", '"', "\n", "\r", "\t", "<r>", "&amp;", "]]>", "\x1b", "_x000D_", "_x1080", "é😢", "007"]
texts = st.lists(st.sampled_from(PIECES), max_size=4).map(lambda pieces: "".join(["a", *pieces]))
in_one_folder = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


@in_one_folder
@given(st.lists(texts, min_size=1, max_size=4))
def test_any_text_comes_back_from_a_workbook(written):
    write_sheet([{"text": text} for text in written], Path("a.xlsx"))
    assert CalamineWorkbook.from_path("a.xlsx").get_sheet_by_index(0).to_python()[1:] == [[text] for text in written]


def test_a_workbook_has_types_and_a_layout():
    typed = [" =1+1 ", "007", 7, 0.1, True, None, datetime(2020, 1, 2, 3, 4, 5), *range(30)]
    as_text = {10**15: str(10**15), date(1899, 1, 2): "1899-01-02", float("inf"): "inf"}
    names = ["text", *(f"c{number}" for number in range(len(typed) + len(as_text) - 1))]
    write_sheet([dict(zip(names, [*typed, *as_text], strict=True))], Path("a.xlsx"))
    sheet = openpyxl.load_workbook("a.xlsx").active
    assert list(sheet.values) == [tuple(names), (*typed, *as_text.values())]
    assert sheet["A2"].data_type == "s" and sheet["A2"].alignment.wrap_text and sheet.freeze_panes == "A2"
    assert sheet["E2"].value is True and sheet.column_dimensions["A"].width > 70
