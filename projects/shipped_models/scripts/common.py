"""What the steps share. Each takes the data folder, then the folder to work in."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import spacy
from sources import BOTH_SCHEMES, Sources

from corpus_tools.corpus.docs import to_doc, to_gold_doc
from corpus_tools.corpus.records import Record
from spacy_suicide_sent.arrays import Array, owners, sigmoid
from spacy_suicide_sent.file_format import Format, write_files
from spacy_suicide_sent.results.sentence_labels import Annotation, Predictions, SentenceLabels
from spacy_suicide_sent.text.reading import read_words
from spacy_suicide_sent.text.words import Words
from spacy_suicide_sent.training_data.training_set import TrainingSet
from spacy_suicide_sent.voters.base import SavedVoter, Voter, voter_kind
from spacy_suicide_sent.voters.transformer import TransformerVoter

# A transformer sees only this share of the sentences that have no label, which teach it least for their cost.
UNLABELLED_SHARE = 0.5
ODDS_CORRECTION = float(np.log(UNLABELLED_SHARE))  # That raises its odds, and this takes them back.
_DRAWN_IN_FULL = ("pairs", "contrasts")
_VOTER = Format("voter", 1)


@dataclass
class Step:
    """`share` is the part of each source to use. Less than 1 gives poor models, and tries the steps out quickly."""

    sources: Sources
    work: Path
    share: float

    @classmethod
    def from_arguments(cls) -> "Step":
        parser = argparse.ArgumentParser()
        parser.add_argument("data", type=Path)
        parser.add_argument("work", type=Path)
        parser.add_argument("--share", type=float, default=1)
        arguments = parser.parse_args()
        return cls(Sources(arguments.data), arguments.work, arguments.share)

    def part(self, records: list[dict]) -> list[Record]:
        return [Record({"author": one["id"], **one}, one["id"]) for one in records[:: round(1 / self.share)]]

    def gold(self, records: list[dict], weight: float = 1) -> list[SentenceLabels]:
        nlp, weighted = spacy.blank("en"), [one | {"training_weight": weight} for one in records]
        docs = (to_gold_doc(record, nlp, "author") for record in self.part(weighted))
        return [labels for labels in map(SentenceLabels, docs) if labels]

    def _unlabelled(self, source: str) -> tuple[list[Record], Words]:
        nlp, records = spacy.blank("en"), self.part(self.sources.unlabelled[source])
        return records, read_words([to_doc(record, nlp) for record in records])

    def teach(self, source: str, teacher: str) -> None:
        """Saves a transformer's probabilities for the sentences of an unlabelled source."""
        _, words = self._unlabelled(source)
        logits = self.load(teacher).read(words, np.arange(len(words))).logits
        (self.work / f"{teacher}-scores").mkdir(exist_ok=True)
        np.save(self.work / f"{teacher}-scores" / f"{source}.npy", sigmoid(logits + ODDS_CORRECTION))

    def taught(self, source: str, teacher: str, weight: float) -> list[SentenceLabels]:
        """The source's text, with those probabilities as its targets."""
        records, words = self._unlabelled(source)
        scores = np.load(self.work / f"{teacher}-scores" / f"{source}.npy")
        assert len(scores) == len(words), "the sentences have changed since they were scored"
        corpus = []
        for record, (doc, first, end) in zip(records, words.sentences.by_doc(), strict=True):
            annotation = Annotation(training_weight=weight, group=record.group("author"))
            corpus.append(SentenceLabels(doc))
            corpus[-1].write([], Predictions(BOTH_SCHEMES, scores[first:end].tolist()), annotation)
        return corpus

    def save(self, voter: Voter, name: str) -> None:
        saved = voter.saved()
        write_files(_VOTER.pack({"kind": voter.name, "values": saved.values}, saved.arrays), self.work / name)

    def load(self, name: str) -> TransformerVoter:
        saved, arrays = _VOTER.unpack(_VOTER.read(self.work / name), name)
        return voter_kind(saved["kind"]).from_saved(SavedVoter(saved["values"], arrays))


@dataclass
class Mixture:
    """Several sources as one training set, with each row's source."""

    data: TrainingSet
    source: Array

    @classmethod
    def of(cls, sources: dict[str, list[SentenceLabels]], labels: list[str]) -> "Mixture":
        data = TrainingSet.of([document for corpus in sources.values() for document in corpus], tuple(labels))
        names = np.array(list(sources)).repeat([len(corpus) for corpus in sources.values()])
        return cls(data, names[owners(data.words.sentences.doc_bounds)])

    def thin_out_unlabelled(self) -> None:
        has_none = ~(self.data.targets >= 0.1).any(axis=1) & ~np.isin(self.source, _DRAWN_IN_FULL)
        self.data.weights[has_none] *= UNLABELLED_SHARE

    @property
    def labelled_rows(self) -> Array:
        return (~np.isnan(self.data.targets).all(axis=1)).nonzero()[0]
