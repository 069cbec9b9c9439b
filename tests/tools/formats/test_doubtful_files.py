"""A file gives the right result or a message with its cause, and a clean one gives no warning."""

import json
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from conftest import note, run, write_jsonl

from corpus_tools import label_sentences, read_corpus, write_corpus
from spacy_suicide_sent.errors import InputError

IMPORT_ID = '"{""ImportId"":""QID1""}"'


def file(content, name="a.csv"):
    Path(name).write_text(content, encoding="utf-8")
    return name


def read(path, **options):
    warnings = []
    return read_corpus(path, warn=warnings.append, **options), warnings


@pytest.mark.parametrize(("name", "kind"), [("a.ods", None), ("a.xls", None), ("a.ods", "xlsx")])
def test_other_spreadsheets_are_refused(name, kind):
    with ZipFile(name, "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(InputError, match=r"save it as \.xlsx"):
        read_corpus(name, format=kind)


@pytest.mark.parametrize("kind", ["i2b2", "i2b2-inline"])
def test_a_folder_of_predictions_is_gold_only_without_its_mark(kind):
    gold = write_jsonl(Path("a.jsonl"), [note(("I love you.", ["love"]), id="a"), note(("Sky.", []), id="b/c")])
    run("annotate", gold, "-o", "out", "--to", kind, "--model", "rules")
    for records in (read_corpus("out"), read_corpus(*sorted(Path("out").iterdir()))):
        assert [(one.labels, one.gold) for one in records] == [([["love"]], [None]), ([[]], [None])]
    assert json.loads(run("evaluate", gold, "--predictions", "out", "--json").stdout)["micro_f1"] == 1
    with pytest.raises(InputError, match="predictions or none"):
        write_corpus(read_corpus("out", gold), "mixed", kind)
    Path("out/_PREDICTIONS").unlink()
    assert read_corpus("out")[0].gold == [["love"]]


def test_a_lone_note_of_predictions_says_so():
    write_corpus([note(("I love you.", ["love"]), model="rules")], "a.txt")
    [record] = read_corpus("a.txt")
    assert (record.text.strip(), record.labels, record.gold) == ("I love you.", [["love"]], [None])


@pytest.mark.parametrize(
    ("content", "column", "expected"),
    [
        (f"Q1,Q2\nHow are you?,Age\n{IMPORT_ID},{IMPORT_ID}\nHi.,20\n", "Q1", ["Hi."]),
        ("V1,Q1\nResponseID,How are you?\nR_1,Hi.\n", "Q1", ["Hi."]),
        ("Respondent ID,Tell us,,Age\n,Your week,Your family,Response\n1,Hi.,Bye.,20\n", "Tell us", ["Hi."]),
        ("comment,How old are you?\nHi.,20\n", "comment", ["Hi."]),
        ("text\ncall,text\nHi, Ann\n", None, ["call,text", "Hi, Ann"]),
        ("note\ncall,note\nHi, Ann\n", "note", ["call,note", "Hi, Ann"]),
        ("Note\nward,text\nB,Hi.\n", "text", ["Hi."]),
        ("Case no.,note,2020\n1,Help,7\n2,Sorry,8\n", None, ["Help", "Sorry"]),
        ("Case no.,note\n1,Hi.\n", None, ["Hi."]),
        ('text,author\n"Dear Ann,\nI love you.",bob\n', None, ["Dear Ann,\nI love you."]),
        ("id,text\n1,Hi.,\n2,Bye.,\n", None, ["Hi.", "Bye."]),
        ('id,text\n1,Hi.\nid,text\n2,Bye.\n\ufeff"id","text"\n3,Go.\n', None, ["Hi.", "Bye.", "Go."]),
        ("id,title,text\n1,Mr,Hi.\n", None, ["Hi."]),
        ("id,title,text\n1,Alone,Hi.\n", "text", ["Hi."]),
    ],
)
def test_these_are_read_without_a_word(content, column, expected):
    records, warnings = read(file(content), text_column=column)
    assert ([record.text for record in records], warnings) == (expected, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,author\n"I love you,ann\nThank you.,bob\nHe is 6 ft 2",cy\n', "lines 2 to 4"),
        ("id,text,sex\n1,I love you, Ann,\n", ":2: this is the first of 1 row"),
        ("text,id\nI love you\nand I am sorry.,1\n", ":2: this is the first of 1 row"),
        ("text\nHi.\ntext\nBye.\n", ":3: this text is the column's name"),
        ("id,title,text\n1,Alone,Hi.\n", '"title" is left out'),
        ("id,sentence,love,hopeless\n1,Hi.,TRUE,FALSE\n2,No.,FALSE,TRUE\n", "columns hopeless for labels"),
    ],
)
def test_these_get_a_warning(content, message):
    [warning] = read(file(content))[1]
    assert message in warning


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n1,letter,I am sorry Ann Vexley.\nn2,note,I love you.\n", "reads as data"),
        ("n1,letter,Vexley\nn2,diary,Goodbye\n", "reads as data"),
        ("1,text,Vexley\n2,image,Help me\n3,text,Sorry\n", "reads as data"),
        ("letter,Goodbye Vexley.\ndiary,Sorry\n", "reads as data"),
        ("note,Vexley\nnote,Sorry\nletter,Help\n", "reads as data"),
        ("note\nVexley,text\nHi, Ann\n", "either line 1 or line 2"),
        ("id,note,transcript\n1,torn,I love you Ann Vexley.\n2,,I am sorry.\n", "another holds prose"),
        ("text,truncated,full_text\nI love…,True,I love you.\n", "text, full_text"),
        ("id,text\n1,Hi.\ntext,id\nBye.,2\n", ":3: a second header"),
        ('sentence,labels\nHi.,"love, NA"\n', ":2: the labels are a missing value"),
        ('sentence,labels\nHi.,"love, 0"\n', ":2: a 0 stands"),
    ],
)
def test_these_are_refused(content, message):
    with pytest.raises(InputError, match=message) as error:
        read_corpus(file(content))
    assert "Vexley" not in str(error.value)


def test_labels_as_python_and_r_print_them():
    cells = ["('guilt', 'love')", 'c(""love"", ""guilt"")', "character(0)", "set()", "()", "No emotion", "0"]
    records = read_corpus(file("sentence,labels\n" + "".join(f'Hi.,"{cell}"\n' for cell in cells)))
    assert [record.gold for record in records] == [[["guilt", "love"]]] * 2 + [[[]]] * 5
    assert read_corpus(file("sentence,labels\nHi.,0\nBye.,1\n"))[0].gold == [["0"]]


def test_evaluate_names_an_unknown_label_only_if_it_recurs():
    def evaluate(*labels):
        rows = "".join(f"Hi {number}.,{label}\n" for number, label in enumerate(labels))
        return run("evaluate", file(f"sentence,labels\n{rows}"), "--model", "rules")

    result = evaluate("love", " Ann Vexley", "psychache", "psychache")
    assert "vexley" not in (result.stdout + result.stderr).lower()
    assert "a.csv:3" in result.stderr and '"psychache"' in result.stderr
    assert evaluate("psychache", "entrapment", "psychache").stderr.count("warning") == 1


def test_python_is_warned_too():
    table = file("id,title,text\n1,Alone,Hi.\n")
    for reading in (lambda: read_corpus(table), lambda: label_sentences(pd.read_csv(table), model="rules")):
        with pytest.warns(UserWarning, match='"title" is left out'):
            reading()


def test_a_mapping_is_a_data_frame():
    assert list(label_sentences({"id": [7], "text": ["Hi."]}, model="rules")["sentence"]) == ["Hi."]
    with pytest.raises(InputError, match="lists of one length"):
        label_sentences({"n1": "Hi."})


@pytest.mark.parametrize(
    ("key", "values"), [("label", [[], ["love"]]), ("label", ["none", "love"]), ("emotions", [[], ["love"]])]
)
def test_json_labels_in_any_order(key, values):
    path = write_jsonl(Path("a.jsonl"), [{"text": "It rained. It is grey.", key: value} for value in values])
    assert [record.gold for record in read_corpus(path)] == [[[]], [["love"]]]


def test_whole_tweets_and_titles_in_json():
    whole, cut = {"full_text": "I love you."}, {"text": "I love…", "truncated": True, "title": "Alone"}
    records, warnings = read(write_jsonl(Path("a.jsonl"), [cut | whole, cut | {"extended_tweet": whole}]))
    assert [record.text for record in records] == ["I love you."] * 2 and len(warnings) == 1


def test_an_inline_note_with_no_emotion_is_kept_or_pointed_out():
    write_corpus([note(("Love.", ["love"]), id="a"), note(("Sky.", []), id="b")], "out", "i2b2-inline")
    records, warnings = read("out")
    assert ([record.gold for record in records], warnings) == ([[["love"]], [[]]], [])
    Path("out/b.con").unlink()
    [warning] = read("out")[1]
    assert "b.txt" in warning and "--from i2b2-inline" in warning


@pytest.mark.parametrize("name", ["a.parquet", "a.csv.gz"])
@pytest.mark.parametrize("column", ["sentence_number", "sentence"])
def test_a_sorted_table_is_put_back_in_order_even_if_it_would_stream(name, column):
    notes = [note((f"Two {number}.", []), (f"One {number}.", ["love"]), id=f"n{number}") for number in range(250)]
    write_corpus(notes, "a.csv")
    table = pd.read_csv("a.csv").sort_values(column)
    table.to_parquet(name, index=False) if name == "a.parquet" else table.to_csv(name, index=False)
    assert sorted(record.text for record in read_corpus(name)) == sorted(one["text"] for one in notes)
