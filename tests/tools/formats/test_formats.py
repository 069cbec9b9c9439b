import csv
import tempfile
from operator import itemgetter
from pathlib import Path

import pytest
from conftest import TEST, note, read_jsonl, run, write_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from corpus_tools import read_corpus, write_corpus
from corpus_tools.corpus.files import write_sheet
from spacy_suicide_sent.errors import InputError

WHOLE = ["jsonl", "csv", "tsv", "xlsx", "parquet", "spacy", "json"]
AWKWARD = [
    "=1+1",
    "'=x",
    "-",
    "@you",
    '"',
    "a,b;c",
    "<script>",
    "é😢",
    "12",
    "007",
    "NaN",
    "a\tb",
    "I love you.",
    "_x000D_",
]
CLEAN = 'id,sentence,labels\nn1,Café is closed.,\nn1,I love you – truly.,"love, guilt"\n'
EXPECTED = [("n1", "Café is closed.\nI love you – truly.", [[], ["guilt", "love"]])]


def essence(records):
    return [(record.fields["id"], record.text, record.labels) for record in records]


lines = st.tuples(
    st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3).map(" ".join),
    st.none() | st.lists(st.sampled_from(["guilt", "love", "own label"]), unique=True).map(sorted),
)


@pytest.mark.parametrize("extension", WHOLE)
@settings(max_examples=25)
@given(st.lists(st.lists(lines, min_size=1, max_size=3), min_size=1, max_size=3))
def test_every_format_round_trips(extension, notes):
    records = [note(*sentences, id=f"n{i}", ward="B") for i, sentences in enumerate(notes)]
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(records, f"{folder}/corpus.{extension}")
        assert [record.fields for record in read_corpus(f"{folder}/corpus.{extension}")] == records


@pytest.mark.parametrize("extension", WHOLE)
def test_predictions_keep_their_gold_in_every_format(extension):
    run("annotate", TEST, "-o", "direct.jsonl")
    run("annotate", TEST, "-o", f"out.{extension}")
    direct, converted = read_corpus("direct.jsonl"), read_corpus(f"out.{extension}")
    assert essence(converted) == essence(direct)
    assert [record.gold for record in converted] == [record.gold for record in read_corpus(TEST)]


@pytest.mark.parametrize("kind", ["i2b2", "i2b2-inline"])
def test_i2b2_round_trips(kind):
    run("convert", TEST, "-o", "first", "--to", kind)
    run("convert", "first", "-o", "middle.jsonl")
    run("convert", "middle.jsonl", "-o", "second", "--to", kind)
    assert essence(read_corpus("first")) == essence(read_corpus(TEST))
    assert {p.name: p.read_bytes() for p in Path("first").iterdir()} == {
        p.name: p.read_bytes() for p in Path("second").iterdir()
    }


def test_i2b2_annotations_in_a_sibling_folder():
    for name, content in {
        "txt/a.txt": 'Dear John ,\n\nI said " go " . I love you .\n',
        "txt/b.txt": "Not labelled yet .\n",
        "txt/.DS_Store": "\0",
        "con/a.con.txt": 'c="I said " go " . I love you ." 3:0 3:9||e="Love"\n',
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    assert [record.labels for record in read_corpus("txt")] == [[[], ["love"]], [None]]
    Path("con/a.con.txt").write_text('c="I love you ." 1:0 1:3||e="love"\n')
    with pytest.raises(InputError, match=r"a\.con\.txt:1: the quoted text is not on line 1"):
        read_corpus("txt")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(",", ";").encode(),
        ("Notes, spring study\n\n" + CLEAN).encode(),
        (CLEAN.replace("\n", "\n,,\n") + "\n").encode(),
        CLEAN.replace("love, guilt", " Love ;GUILT").replace("id,sentence,labels", "ID, Sentence ,Labels").encode(),
    ],
)
def test_files_as_people_save_them(content):
    Path("saved.csv").write_bytes(content)
    assert essence(read_corpus("saved.csv")) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "body,message\nx,y\n", "--text-column"),
        ("a.csv", "who,what\nx,y\n", "--text-column"),
        ("a.csv", 'id,text\n1,"never closed\n', "a.csv:2: a quote is not closed"),
        ("a.csv", "id,text\n1,one, two\n", "a.csv:2: more cells than columns"),
        ("a.csv", "Post Text,labels\nSo.,hopelesness\n", 'a.csv:2: a label is nearly "hopelessness"'),
        ("a.xlsx", "text", "not a workbook"),
        ("a.parquet", "text", "not a Parquet file"),
        ("a.spacy", "text", "not a DocBin"),
        ("a.docx", "text", "not a Word document"),
        ("a.pdf", "text", "not a PDF"),
        ("a.doc", "text", "save it as .docx"),
        ("a.dat", "text", "--from"),
    ],
)
def test_what_is_unclear_gets_its_cause(name, content, message):
    Path(name).write_text(content)
    assert message in run("convert", name, "-o", "out.jsonl", status=1).stderr
    assert not Path("out.jsonl").exists()


def test_options_name_other_columns_and_the_rest_pass_through():
    Path("a.csv").write_text("who,what,age\nx,Hello.,007\n")
    run("convert", "a.csv", "-o", "out.jsonl", "--text-column", "what", "--id-column", "who")
    assert read_jsonl(Path("out.jsonl")) == [{"id": "x", "text": "Hello.", "age": "007"}]


def test_a_missing_number_as_python_writes_it():
    write_jsonl(Path("in.jsonl"), [{"text": "Hello.", "age": float("nan")}])
    run("convert", "in.jsonl", "-o", "out.jsonl")
    assert read_jsonl(Path("out.jsonl")) == [{"text": "Hello.", "age": None}]


@pytest.mark.parametrize("name", ["sorted.csv", "sorted.xlsx"])
def test_a_sorted_sheet_gives_the_same_documents(name):
    run("convert", TEST, "-o", "sheet.csv")
    rows = csv.DictReader(Path("sheet.csv").read_text("utf-8-sig").splitlines())
    write_sheet(sorted(rows, key=itemgetter("sentence")), Path(name))
    assert sorted(essence(read_corpus(name))) == essence(read_corpus(TEST))


def test_a_column_for_each_label():
    Path("a.csv").write_text("text,Love,fear\nOne.,1,0\n")
    [record] = read_corpus("a.csv")
    assert (record.labels, record.covers, record.value("love")) == ([["love"]], ["love", "fear"], "1")


@pytest.mark.parametrize(("text", "opening"), [("Cafe", b"id,"), ("Café", b"\xef\xbb\xbf")])
def test_a_byte_order_mark_only_where_excel_needs_one(text, opening):
    write_corpus([{"text": text}], "out.csv")
    assert Path("out.csv").read_bytes()[:3] == opening


def test_a_formula_stays_text():
    write_corpus([{"id": "a", "text": "=1+1"}], "out.csv")
    write_corpus([{"id": "a", "text": "=1+1"}], "out.xlsx")
    assert list(csv.reader(Path("out.csv").read_text().splitlines()))[1] == ["a", "'=1+1"]
    assert CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0).to_python()[1] == [
        "a",
        "=1+1",
    ]


def test_an_id_cannot_lead_out_of_the_folder():
    corpus = write_jsonl(Path("in.jsonl"), [{"id": "../out", "text": "One."}, {"id": "../out", "text": "Two."}])
    run("convert", corpus, "-o", "deep/notes", "--to", "text")
    assert sorted(path.read_text() for path in Path("deep/notes").rglob("*.txt")) == ["One.", "Two."]
