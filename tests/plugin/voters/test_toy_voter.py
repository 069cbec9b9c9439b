"""A voter and a scheme that exist only in this file are trained, saved, loaded and run."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import spacy
from conftest import note, read_jsonl, run, write_jsonl

from spacy_suicide_sent.results.sentence_labels import SentenceLabels
from spacy_suicide_sent.voters.base import Explanation, Opinion, Voter
from spacy_suicide_sent.voters.trainer import Trainer

SCHEME = """
name = "manner"

[labels.shouting]
definition = "The writer uses capitals."
code = "sh"
colour = "#123456"

[labels.whispering]
"""


def capitals(words):
    texts = [sentence.text for doc in words.sentences.pieces.docs for sentence in doc.spans["sentences"]]
    return np.array([sum(map(str.isupper, text)) / len(text) for text in texts])


@dataclass
class Capitals(Voter):
    """Sees what no shipped voter does, since those read lower-case words."""

    name = "capitals"
    midpoints: np.ndarray

    @staticmethod
    def trainer():
        return CapitalsTrainer

    def opinion(self, batch):
        logits = 20 * (capitals(batch.words)[:, None] - self.midpoints)
        return Opinion(logits, lambda sentences, _: [Explanation([], "many capitals") for _ in sentences])


class CapitalsTrainer(Trainer):
    def fit(self, rows, labels):
        shares, targets = capitals(self.task.data.words)[rows], self.task.data.targets[rows]
        columns = targets[:, self.task.columns(labels)].T
        return Capitals(labels, np.array([(shares[has == 1].mean() + shares[has == 0].mean()) / 2 for has in columns]))


def test_a_toy_voter_and_a_toy_scheme():
    Path("manner.toml").write_text(SCHEME)
    lines = [f"It {verb} again." for verb in ("rained", "broke", "stopped", "happened")] * 10
    rows = [f"{i},{line.upper()},sh\n{i},{line},none\n" for i, line in enumerate(lines)]
    Path("corpus.csv").write_text("id,sentence,labels\n" + "".join(rows))
    run("train", "corpus.csv", "--codebook", "manner.toml", "--voter", "capitals", "-o", "model")

    nlp = spacy.load("model")
    nlp.add_pipe("suicide_sent", name="shipped")
    doc = nlp("I LOVE YOU. It is late.")
    assert [(span.text, span.label_) for span in doc.spans["manner"]] == [("I LOVE YOU.", "shouting")]
    assert doc[:]._.emotions == ["love"]
    manner = SentenceLabels(doc, "manner")
    assert list(manner.scores_of(doc[:])) == ["shouting", "whispering"]
    assert manner.evidence_of(doc[:]) == {
        "shouting": [{"voter": "capitals", "rule": "many capitals", "words": [], "decided": True}]
    }

    new = write_jsonl(Path("new.jsonl"), [note(("SO LATE.", ["shouting"]), ("I love you.", []))])
    run("annotate", new, "--model", "model", "-o", "out.jsonl")
    assert [sentence["labels"] for sentence in read_jsonl(Path("out.jsonl"))[0]["sentences"]] == [["shouting"], []]
    assert '"micro_f1": 1.0' in run("evaluate", "corpus.csv", "--model", "model", "--json").stdout
    run("report", new, "--model", "model", "-o", "report.html")
    assert "#123456" in Path("report.html").read_text()
