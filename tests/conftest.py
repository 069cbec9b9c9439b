import gc
import json
import os
from contextlib import suppress
from pathlib import Path

import pytest
import spacy
from click.testing import CliRunner
from hypothesis import settings

from corpus_tools.commands.main import main

# The tests run side by side, so each keeps to one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
TRAIN = ROOT / "projects" / "i2b2" / "sample" / "train.csv"
TEST = TRAIN.with_name("test.csv")
DATA = ROOT.parent / "shared" / "data"
NOTE = "Dear Jane,\nI love you. Give the car to Bill."

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the shared data is not here")


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def pipeline(*components, **config):
    nlp = spacy.blank("en")
    for name in components or ["suicide_sent"]:
        nlp.add_pipe(name, config=config)
    return nlp


def labels_of(doc):
    return [sentence._.emotions for sentence in doc.spans["sentences"]]


def results_of(doc):
    return [(s.text, s._.emotions, s._.emotion_scores, s._.emotion_evidence) for s in doc.spans["sentences"]]


def note(*lines, **fields):
    """A record from pairs of a sentence and its labels, which are None where it is unlabelled."""
    text, sentences = "", []
    for sentence, labels in lines:
        sentences.append({"start": len(text), "end": len(text + sentence)})
        if labels is not None:
            sentences[-1]["labels"] = labels
        text += sentence + "\n"
    return {"text": text.rstrip("\n"), "sentences": sentences, **fields}


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def pytest_collection_finish():
    """The collector would otherwise walk every library and model, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def nlp():
    return pipeline()


@pytest.fixture(scope="session")
def trained(tmp_path_factory, worker_id):
    """Tests that run side by side share one, unless two ask for it at the same time."""
    own = tmp_path_factory.getbasetemp()
    shared = (own if worker_id == "master" else own.parent) / "tuned"
    if not shared.exists():
        run("train", TRAIN, "-o", own / "draft")
        with suppress(OSError):
            (own / "draft").rename(shared)
    return shared


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
