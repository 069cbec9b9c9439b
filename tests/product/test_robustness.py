import ast
import json
import os
import resource
import socket
from contextlib import suppress
from pathlib import Path

import pytest
from conftest import EXAMPLES, ROOT, TEST, pipeline, run, write_jsonl

from spacy_suicide_sent.errors import InputError

SECRET = "zebulon"
# Each part of the plugin, and the parts that it may import.
LAYERS = {"text": [], "results": [], "rules": ["text"], "dictionaries": ["text"]}
LAYERS["words"] = ["text", "dictionaries"]
LAYERS["training_data"] = ["text", "results"]
LAYERS["voters"] = ["text", "rules", "training_data"]
LAYERS["labelling"] = ["text", "results", "rules", "voters"]
LAYERS["training"] = ["text", "results", "rules", "training_data", "voters", "labelling"]
LAYERS["authors"] = ["text", "dictionaries", "words", "labelling"]
LAYERS["components"] = list(LAYERS)
LAYERS["schemes.py"] = ["text"]


def test_the_default_paths_open_no_socket(monkeypatch):
    def refuse(*arguments):
        raise AssertionError("a socket was opened")

    monkeypatch.setattr(socket.socket, "__init__", refuse)
    run("annotate", EXAMPLES / "posts.csv", "-o", "out.xlsx")
    run("train", TEST, "-o", "model", "--ripper", "none")
    run("report", "out.xlsx", "-o", "report.html", "--word-scores", "default")
    run("style", EXAMPLES / "notes", "-o", "style.csv")
    run("screen", "train", EXAMPLES / "histories.csv", "-o", "screening")
    assert len(os.listdir()) == 5


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "SECRET" "more"}'),
        ("a.jsonl", '{"text": ["SECRET"], "sentences": "SECRET"}'),
        ("a.jsonl", '{"text": "SECRET", "sentences": [{"start": "SECRET", "end": 1}]}'),
        ("a.csv", "SECRET,SECRET too\nSECRET,SECRET"),
        ("a.csv", 'text,author,label\n"SECRET"SECRET,SECRET,SECRET'),
        ("a.csv", "text,author,label,date\nSECRET,SECRET,SECRET,SECRET,SECRET"),
        ("a.txt", 'SECRET <e = "love">\nSECRET <e = SECRET'),
        ("a.json", '[{"data": {"SECRET": "SECRET"}}]'),
        ("a.xml", "<INDIVIDUAL><ID>SECRET</ID><WRITING>&SECRET;"),
    ],
)
@pytest.mark.parametrize("command", ["annotate -o o.csv", "evaluate", "screen train -o o", "words embed"])
def test_no_message_holds_input_text(name, content, command):
    Path(name).write_text(content.replace("SECRET", SECRET))
    result = run(*command.split(), name, status=1)
    assert name in result.stderr and SECRET not in result.output


def test_a_full_disk_leaves_the_earlier_output():
    write_jsonl(Path("in.jsonl"), [{"text": "I love you. " * 50}] * 30)
    Path("out.jsonl").write_text("earlier")
    usual, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, most))
    try:
        result = run("annotate", "in.jsonl", "-o", "out.jsonl", "--model", "fast", status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (usual, most))
    assert result.stderr == "error: File too large\n"
    assert Path("out.jsonl").read_text() == "earlier" and sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]


def test_a_runaway_rule_is_stopped_and_named():
    Path("slow.toml").write_text('[[rule]]\nid = "slow"\nlabel = "x"\npatterns = ["go (_{1,30}){1,30} stop go"]')
    with pytest.raises(InputError, match='"slow" ran for too long'):
        pipeline(model="rules", rules=["slow.toml"])("stop go " + "on " * 60)


@pytest.mark.parametrize("run_of", ["I love you and ", "A", "A ", "9", "9 ", " ", ".", ". ", "\n", "a\n", "-", "'"])
def test_long_runs_are_labelled(nlp, run_of):
    assert "thankfulness" in nlp(run_of * 3000 + "\n\nThank you.")[:]._.emotions


def test_a_long_run_of_marks_keeps_its_offsets():
    text = "😢!" * 10_000 + " I love you."
    [record] = map(json.loads, run("annotate", stdin=text).stdout.splitlines())
    last = record["sentences"][-1]
    assert (text[last["start"] : last["end"]], last["labels"]) == ("I love you.", ["love"])


def test_imports_point_one_way():
    package = ROOT / "spacy_suicide_sent"
    for path in package.rglob("*.py"):
        parts = path.relative_to(package).parts
        allowed = {parts[0], *LAYERS.get(parts[0], ())}
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            with suppress(AttributeError):
                assert not node.module.startswith("corpus_tools"), path
                if node.level == len(parts) and (target := node.module.split(".")[0]) in LAYERS:
                    assert target in allowed, path
