import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, NOTE, note, read_jsonl, results_of, run, write_jsonl

SECRET = "my private words"


def annotated(*records, options=()):
    run("annotate", write_jsonl(Path("in.jsonl"), records), "-o", "out.jsonl", *options)
    return read_jsonl(Path("out.jsonl"))


def test_a_prediction_record():
    [record] = annotated({"id": 7, "text": NOTE, "ward": "B"})
    assert (record["id"], record["ward"], record["model"]) == (7, "B", "default")
    assert [(s["start"], s["end"], s["labels"]) for s in record["sentences"]] == [
        (0, 10, []),
        (11, 22, ["love"]),
        (23, 44, ["instructions"]),
    ]
    assert [entity["label"] for entity in record["entities"]] == ["SALUTATION", "CAR", "NAME"]


def test_the_command_gives_what_the_component_does(nlp):
    texts = [path.read_text(encoding="utf-8") for path in sorted((EXAMPLES / "notes").iterdir())]
    texts += ["I LOVE  you &amp; I canâ€™t go on.\n\n <b>Forgive</b> me, Dr. Vexley, at 5:30 on www.example.org"]
    for record, doc in zip(annotated(*({"text": text} for text in texts)), nlp.pipe(texts), strict=True):
        found = [
            (doc.text[s["start"] : s["end"]], s["labels"], s["scores"], s["evidence"]) for s in record["sentences"]
        ]
        assert found == results_of(doc)


def test_given_sentences_are_kept_and_their_labels_become_gold():
    [record] = annotated(note(("I love you. Thank you. ", ["pride"]), ("So", None)))
    first, second = record["sentences"]
    assert (first["end"], first["gold"], first["labels"]) == (23, ["pride"], ["love", "thankfulness"])
    assert "gold" not in second
    assert annotated(record) == [record]


@pytest.mark.parametrize("stdin", ["I love you.", '{"text": "I love you."}\n'])
def test_standard_input_to_a_pipe(stdin):
    assert json.loads(run("annotate", stdin=stdin).stdout)["sentences"][0]["labels"] == ["love"]


def test_a_terminal_shows_labels_and_obeys_no_control_code():
    Path("note.txt").write_text("I love you \x1b]0;title\x07 [red]now[/red].")
    reader, terminal = pty.openpty()
    subprocess.run([sys.executable, "-m", "corpus_tools", "annotate", "note.txt"], stdout=terminal, check=True)
    shown = os.read(reader, 10_000).decode()
    plain = re.sub(r"\x1b\[[\d;]*m", "", shown)
    assert "[red]now[/red]" in plain and "\x1b" not in plain
    assert "above the threshold of 0.38" in plain and "feels or sends love" in plain and "love.i_love" in plain


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f'{{"text": "{SECRET}"', "not one JSON object"),
        (f'{{"words": "{SECRET}"}}', "--text-column"),
        (f'["{SECRET}"]', "must be a JSON object"),
        (f'{{"text": "{SECRET}", "sentences": [{{"start": 0, "end": 99}}]}}', "inside the text"),
        (json.dumps({"text": SECRET * 70_000}), "over the limit"),
    ],
    ids=range(5),
)
def test_a_bad_record_costs_only_itself(line, cause):
    Path("in.jsonl").write_text(f'{{"text": "One."}}\n{line}\n{{"text": ""}}\n')
    [message] = run("annotate", "in.jsonl", "-o", "out.jsonl", status=3).stderr.splitlines()
    assert "in.jsonl:2" in message and cause in message and SECRET not in message
    assert [record["text"] for record in read_jsonl(Path("out.jsonl"))] == ["One.", ""]


def test_a_failed_run_leaves_the_earlier_output():
    Path("in.jsonl").write_text("broken\n")
    Path("out.jsonl").write_text("earlier")
    run("annotate", "in.jsonl", "-o", "out.jsonl", status=1)
    assert Path("out.jsonl").read_text() == "earlier"
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]


def test_input_is_never_overwritten():
    corpus = write_jsonl(Path("in.jsonl"), [{"text": NOTE}])
    Path("link.jsonl").symlink_to(corpus)
    for output in ("in.jsonl", "link.jsonl"):
        assert "overwrite" in run("annotate", corpus, "-o", output, status=1).stderr
    assert read_jsonl(corpus) == [{"text": NOTE}]


def test_a_row_per_document_has_counts_and_shares():
    result = run("annotate", EXAMPLES / "posts.csv", "-o", "out.csv", "--rows", "document")
    table = pd.read_csv("out.csv", index_col="id")
    assert table.loc["p5", ["author", "sentence_count", "love_count", "love_share"]].tolist() == ["moss", 2, 1, 0.5]
    assert table.loc["p12", "sentence_count"] == 0
    assert table.loc["p11", "not_english"] and pd.isna(table.loc["p11", "love_share"])
    assert "posts.csv:12" in result.stderr


@pytest.mark.slow
def test_two_jobs_write_the_same_file():
    records = [{"id": i, "text": f"{NOTE} Thank you {i} times."} for i in range(1500)]
    assert annotated(*records, options=["--jobs", 2]) == annotated(*records)


def test_a_saved_threshold_holds_on_the_command_line():
    run("train", "--system", "rules", "--threshold", 0.9, "-o", "strict")
    assert annotated({"text": "I love you."}, options=["--model", "strict"])[0]["sentences"][0]["labels"] == []
