import csv
import json
import tempfile
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from conftest import note, read_jsonl, run, write_jsonl
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from corpus_tools import label_sentences, read_corpus, write_corpus
from corpus_tools.corpus.files import write_sheet
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Label, Scheme

pytestmark = pytest.mark.filterwarnings("ignore:.*(the column's name|passed over a row|took the 0/1 columns)")

POST = "I love you. I am sorry. Give the car to Bill."
PIECES = ["text", "note", "id", "Bye.", ",", ", ", ";", "|", "\t", "\n", "\n\n", '"', "'", "=", "-", " ", "é😢", "007"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)
WRITERS = {
    "a.csv": lambda frame, path, index: frame.to_csv(path, index=index),
    "semicolons.csv": lambda frame, path, index: frame.to_csv(path, index=index, sep=";"),
    "quoted.csv": lambda frame, path, index: frame.to_csv(path, index=index, quoting=csv.QUOTE_ALL, encoding="utf-16"),
    "a.tsv": lambda frame, path, index: frame.to_csv(path, index=index, sep="\t"),
    "a.csv.gz": lambda frame, path, index: frame.to_csv(path, index=index),
    "a.xlsx": lambda frame, path, index: frame.to_excel(path, index=index, engine="openpyxl"),
    "a.parquet": lambda frame, path, index: frame.to_parquet(path, index=index),
    "a.jsonl": lambda frame, path, index: frame.to_json(path, orient="records", lines=True),
    "a.json": lambda frame, path, index: frame.to_json(path, orient="records"),
}


def file(content, name="a.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def texts(*paths, **options):
    return [record.text for record in read_corpus(*paths, **options)]


def workbook(rows, merged=()):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        for cells in merged:
            sheet.merge_range(cells, "")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return "a.xlsx"


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=30)
@given(
    st.lists(st.tuples(awkward, awkward), min_size=1, max_size=4),
    st.sampled_from([["text"], ["note"], ["id", "text"], ["note", "id"], ["ward", "text"], ["id", "note", "ward"]]),
    st.booleans(),
)
def test_what_pandas_writes_comes_back_cell_for_cell(name, cells, columns, index):
    # A lone name above a bare "x,text" cannot be told from a title above a header.
    assume(name != "semicolons.csv" or len(columns) > 1 or index or not any("," in text for text, _ in cells))
    rows = [
        {"id": f"n{number}", "text": text, "note": text, "ward": f"Ward {other}"}
        for number, (text, other) in enumerate(cells)
    ]
    with tempfile.TemporaryDirectory() as folder:
        WRITERS[name](pd.DataFrame(rows)[columns], f"{folder}/{name}", index)
        # A note of one word beside a ward that reads as prose would be doubted.
        records = read_corpus(f"{folder}/{name}", text_column="note" if {"note", "ward"} <= set(columns) else None)
    keys = ["text" if column == "note" else column for column in columns]
    assert [[record.fields[key] for key in keys] for record in records] == [[row[key] for key in keys] for row in rows]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id;text\n1;Hi.\n2;No call, text, or note.\n3;Bye.\n", ["Hi.", "No call, text, or note.", "Bye."]),
        ('id,text\n1,"Dear Ann,\nNo call, text, Ann, Ann, no."\n', ["Dear Ann,\nNo call, text, Ann, Ann, no."]),
        ("Note\nid,text\n1,Hi.\n", ["Hi."]),
        ("Note\n\nward;text\nB;Hi.\n", ["Hi."]),
        ("Spring study\ntext\nHi.\n", ["Hi."]),
        ("Post,Coding,\nid,text,ward\n1,Hi.,B\n", ["Hi."]),
        ("Exported,2024\nid,text\n1,Hi.\n", ["Hi."]),
        ("sep=;\nward;text\nB;Hi.\n", ["Hi."]),
        ('text\nHi.\n""\nnote\n', ["Hi.", "", "note"]),
        ('id\ttext\n1\t"Go," he said\n2\t"I love you\n3\tBye.\n', ['"Go," he said', '"I love you', "Bye."]),
        ("id,sentence,text\n1,10 years,I am sorry.\n", ["I am sorry."]),
        ("id,sentence,statement\n1,life,I am sorry.\n", ["I am sorry."]),
        ("id,sentence,text\n1,I am,I am sorry\n", ["I am"]),
        ("id,sentence,labels,note\n1,Bye,,I was not sure of this.\n", ["Bye"]),
        ("id,title,selftext\n1,Alone,I miss her.\n2,Sad,[removed]\n3,Hi,\n", ["Alone\n\nI miss her.", "Sad", "Hi"]),
        ("id,title,selftext,body\n1,Alone,Yes.,\n2,,,Me too.\n3,,,[deleted]\n", ["Alone\n\nYes.", "Me too.", ""]),
        ("id,age,text\n,years,\n1,31,Hi.\n2,40,\nTotal,71,\n", ["Hi.", ""]),
        ('text\nHi, Ann,\n"Yes, ""go""."\n', ["Hi, Ann,", 'Yes, "go".']),
        ('id,text\n1,"I told you\n1,000 times"\n', ["I told you\n1,000 times"]),
        ("id,title,text\n1,Mr,Hi.\n", ["Hi."]),
    ],
)
def test_the_header_and_the_text_are_found(content, expected):
    assert texts(file(content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,words\n1,note\n2,Hi.\n", "found no header"),
        ("id;words\n1;No call, text, or note.\n2;Hi.\n3;Bye.\n", "found no header"),
        ('id\ttext\n1\t"I love you\n2\tThanks.\n3\tHe is 6 ft 2"\n', ":2: a quote joins what look like separate rows"),
        ('id,text\n1,"I love you\n2,He is 6 ft 2"\n', ":2: a quote joins"),
        ("id,text\n1,Dear Ann\nI love you.\n", ":3: the row ends before its text"),
        ("id,sentence\nn1,Hi.\n,Bye.\n", ":3: the id is blank"),
        ("id,sentence\n1.23457E+17,Hi.\n1.23457E+17,Bye.\n", ":2: a spreadsheet has rounded this id"),
        ("text,Ann,Ann\nHi.,1,2\n", "columns 2 and 3 have the same name"),
        ('sentence,labels\nHi.,"{""a"": 1}"\n', ":2: cannot read these labels"),
        ("sentence,labels\nHi.,NA\n", ":2: the labels are a missing value"),
        ("sentence,love\nA.,1\nB.,NA\nC.,0\n", ":3: the column love must hold 1 or 0"),
        ("sentence,labels\nHi.,**love**\n", "cannot read these labels"),
        ("", "the file is empty"),
        ("sentence,labels\nHi.,guilty\n", 'nearly "guilt"'),
        ("id,text\n1,Hi.\n2,Café\n".encode("cp1252"), ":3: not valid UTF-8.*--encoding windows-1252"),
        ("id,text\n1,Hi.\n".encode("utf-16-le"), ":1: .*--encoding utf-16-le"),
    ],
)
def test_a_doubtful_table_gets_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_corpus(file(content))


def test_rows_around_a_bad_byte_are_read_as_they_are():
    content = "id,text\n1,I don’t.\n".encode() + b"2,cut \xe2\x80\n" + "3,I can’t.\n".encode()
    assert "a.csv:3:" in run("convert", file(content), "-o", "out.jsonl", status=3).stderr
    assert texts("out.jsonl") == ["I don’t.", "I can’t."]
    assert texts(file("text\nCafé – it’s shut.".encode("cp1252")), encoding="windows-1252") == ["Café – it’s shut."]


def test_a_survey_tools_extra_headings_are_no_answers():
    top = "StartDate,ResponseId,Q1\nStart Date,Response ID,How are you?\n"
    codes = ",".join(['"{""ImportId"":""x""}"'] * 3) + "\n"
    for content in (top, top + codes):
        [record] = read_corpus(file(content + "2024-03-04,R_1,Lonely.\n"), text_column="Q1")
        assert (record.fields["id"], record.text) == ("R_1", "Lonely.")


def test_merged_cells_errors_and_formulas_in_a_workbook():
    [record] = read_corpus(workbook([["id", "sentence"], ["n1", "Hi."], [None, "=( so sad"]], ["A2:A3"]))
    assert record.text == "Hi.\n=( so sad"
    with pytest.raises(InputError, match=":3: the text's cell is merged"):
        read_corpus(workbook([["sentence", "labels"], ["Hi.", "love"], [None, "guilt"]], ["A2:A3"]))
    pd.DataFrame({"sentence": ["Hi."], "labels": ["#N/A"]}).to_excel("b.xlsx", engine="openpyxl")
    with pytest.raises(InputError, match="missing value"):
        read_corpus("b.xlsx")


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_documents_with_one_id_stay_apart(extension):
    waves = [file("id,text\n1,I love you. Sky is grey.\n2,It rains.\n"), file("id,text\n2,Bye. Go.\n1,Hi.\n", "b.csv")]
    run("annotate", *waves, "-o", f"out.{extension}")
    records = read_corpus(f"out.{extension}")
    assert [record.text for record in records] == texts(*waves)
    assert len({record.group(None) for record in records}) == 4 and "document_number" not in records[0].fields


def test_they_stay_apart_when_sorted_and_in_a_table_without_document_numbers():
    write_corpus([note(("B.", []), ("D.", []), id=1), note(("A.", []), ("C.", []), id=1)], "a.csv")
    table = pd.read_csv("a.csv", keep_default_na=False)
    write_sheet(table.sort_values("sentence").to_dict("records"), Path("sorted.xlsx"))
    assert texts("sorted.xlsx") == ["A.\nC.", "B.\nD."]
    table.drop(columns="document_number").to_csv("b.csv", index=False)
    assert len({record.group(None) for record in read_corpus("b.csv")}) == 2
    table.drop(columns="document_number").sort_values("sentence").to_csv("b.csv", index=False)
    with pytest.raises(InputError, match="share an id"):
        read_corpus("b.csv")


@pytest.mark.parametrize(("column", "cell"), [("emotions", "love"), ("label", "love"), ("love", "1")])
def test_a_label_of_a_whole_post_does_not_stop_it_being_split(column, cell):
    run("annotate", file(f"id,text,{column}\n1,{POST},{cell}\n"), "-o", "out.jsonl")
    [record] = read_corpus("out.jsonl")
    assert (record.gold, record.value(column)) == ([None] * 3, cell)
    assert read_corpus("a.csv")[0].gold == [["love"]]
    assert len(label_sentences(pd.read_csv("a.csv"))) == 3


def test_columns_of_ones_and_zeros_are_labels_unless_they_describe_the_writer():
    file("id,sentence,veteran,psychache,entrapment\n1,A.,1,1,0\n1,B.,1,0,0\n2,C.,0,0.0,1.0\n3,D.,0,?,?\n")
    assert [record.gold for record in read_corpus("a.csv")] == [[["psychache"], []], [["entrapment"]], [None]]
    assert read_corpus("a.csv", labels_column="veteran,entrapment")[0].covers == ["veteran", "entrapment"]
    assert not read_corpus(file(f"text,veteran,married\n{POST},1,0\n"))[0].sentences


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("guilt#love", ["guilt", "love"]),
        ("['guilt' 'love']", ["guilt", "love"]),
        ("Love and guilt.", ["guilt", "love"]),
        ("Happiness/Peacefulness", ["happiness_peacefulness"]),
        ("danger; homelessness; unforgiveness", ["danger", "homelessness", "unforgiveness"]),
    ],
)
def test_labels_as_people_write_them(cell, labels):
    assert read_corpus(file(f'sentence,labels\nHi.,"{cell}"\n'))[0].gold == [labels]


def test_readers_and_writers_ask_the_scheme():
    scheme = Scheme("lab", (Label("homesickness", code="hs"),))
    records = read_corpus(file("sentence,labels\nHi.,hs\nBye.,lo\n"), scheme=scheme)
    assert [record.gold for record in records] == [[["homesickness"]], [["lo"]]]
    write_corpus(records[:1], "out.csv", rows="document", scheme=scheme)
    assert list(pd.read_csv("out.csv").filter(like="_share")) == ["homesickness_share"]


def test_blank_label_cells_are_counted():
    [record] = read_corpus(file("id,sentence,labels\n1,A.,love\n1,B.,\n1,C.,none\n1,D.,?\n1,E., \n"))
    assert record.blank_label_cells == 2 and "blank_label_cells" not in record.fields


@pytest.mark.parametrize("extension", ["jsonl", "csv", "json", "spacy"])
def test_a_model_of_the_users_own_is_no_prediction(extension):
    write_corpus([note(("I love you.", ["guilt"]), model="iPhone", score_total=3)], f"a.{extension}")
    assert not read_corpus(f"a.{extension}")[0].is_prediction
    run("annotate", f"a.{extension}", "-o", "out.csv")
    [record] = read_corpus("out.csv")
    assert (record.gold, record.labels, record.fields["source_model"]) == ([["guilt"]], [["love"]], "iPhone")


def test_predictions_become_gold_only_without_the_model_column():
    run("annotate", write_jsonl(Path("a.jsonl"), [note(("I love you.", []), ("Go.", ["fear"]))]), "-o", "out.csv")
    table = pd.read_csv("out.csv")
    for edited in (table.rename(columns=str.upper), table[["id", "sentence", "labels", "model"]]):
        edited.to_csv("edited.csv", index=False)
        assert read_corpus("edited.csv")[0].is_prediction
    table.drop(columns="model").to_csv("edited.csv", index=False)
    assert read_corpus("edited.csv")[0].gold[0] == ["love"]


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx", "parquet", "json", "spacy"])
def test_a_long_id_is_kept(extension):
    run("annotate", write_jsonl(Path("a.jsonl"), [{"id": 10**23 + 1, "text": "Hi."}]), "-o", f"out.{extension}")
    assert str(read_corpus(f"out.{extension}")[0].fields["id"]) == str(10**23 + 1)


def test_excel_counts_an_emoji_as_two():
    with pytest.raises(InputError, match="an xlsx cell holds"):
        write_corpus([{"text": "😢" * 16_384}], "out.xlsx")
    write_corpus([{"text": "😢" * 16_383}, {"text": "<r>Hi</r>"}], "out.xlsx")
    assert texts("out.xlsx") == ["😢" * 16_383, "<r>Hi</r>"]


def test_types_last_from_parquet_to_parquet():
    details = {"at": datetime(2020, 1, 2, 3, tzinfo=timezone.utc), "day": date(2020, 1, 2), "fee": Decimal("1.50")}
    table = pa.Table.from_pylist([{"id": 1, "text": "Hi.", **details, "tags": ["a"]}, {"id": 2, "text": "Bye."}])
    pq.write_table(table, "a.parquet")
    run("convert", "a.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet").equals(table)
    run("convert", "a.parquet", "-o", "out.xlsx")
    assert read_corpus("out.xlsx")[0].fields["day"] == details["day"]


def test_entities_are_kept_in_a_table_and_follow_their_sentence():
    entities = [{"start": 4, "end": 7, "label": "NAME"}]
    records = [note(("Hi.", []), ("Ann, go.", []), id="a", entities=entities), {"id": "b", "text": "Not. Split."}]
    write_corpus(records, "a.csv")
    assert [record.fields for record in read_corpus("a.csv")] == records
    pd.read_csv("a.csv")[1:].to_csv("b.csv", index=False)
    assert read_corpus("b.csv")[0].fields["entities"] == [{"start": 0, "end": 3, "label": "NAME"}]
    write_corpus([{"text": "Hi.", "entities": {"urls": []}}], "a.csv")
    assert json.loads(read_corpus("a.csv")[0].fields["source_entities"]) == {"urls": []}


def test_sentences_that_are_not_english_stay_marked_and_uncounted():
    record = note(("I love you.", ["love"]), ("Te quiero mucho.", []), id="a", model="default")
    record["sentences"][1]["not_english"] = True
    released = note(("Te quiero.", ["love"]), id="b", model="default", not_english=True)
    write_corpus([record, released], "a.csv")
    records = read_corpus("a.csv")
    assert [[sentence.not_english for sentence in one.sentences] for one in records] == [[False, True], [True]]
    write_corpus(records, "totals.csv", rows="document")
    run("convert", "totals.csv", "-o", "totals.jsonl")
    totals = [
        [one.get(key) for key in ("sentence_count", "not_english_sentences", "love_share", "not_english")]
        for one in read_jsonl(Path("totals.jsonl"))
    ]
    assert totals == [["1", "1", "1.0", None], ["0", "1", "", True]]
