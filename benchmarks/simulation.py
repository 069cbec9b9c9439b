"""Invented corpora whose true shares are known, as a biased model would label them. Their texts are only numbers."""

from dataclasses import dataclass, field

import numpy as np

from corpus_tools.corpus.records import Record
from corpus_tools.statistics.sampling import SamplePlan, blind_sample

_WIDTH = 8  # Of a sentence and the space after it.


@dataclass
class Simulation:
    """A corpus of `authors`, who write `posts` each on average. `length` is in sentences, and may differ by author."""

    random: np.random.Generator
    authors: int = 300
    posts: float = 3
    length: np.ndarray | float = 9
    true: dict[str, np.ndarray] = field(default_factory=dict)
    predicted: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.author = np.repeat(np.arange(self.authors), self.random.geometric(1 / self.posts, self.authors))
        usual_length = np.broadcast_to(self.length, self.authors)[self.author]
        self.sentences = np.ceil(usual_length * self.random.lognormal(-0.32, 0.8, len(self.author))).astype(int)
        self.document = np.repeat(np.arange(len(self.author)), self.sentences)

    def _happens(self, mean: np.ndarray | float, likeness: float) -> np.ndarray:
        """For each sentence. The rate varies about `mean` by author, and about that by document."""
        strength = 1 / likeness - 1
        rates = np.broadcast_to(mean, self.authors)
        for members in (self.author, self.document):
            rates = np.clip(rates, 1e-9, 1 - 1e-9)
            rates = self.random.beta(rates * strength, (1 - rates) * strength)[members]
        return self.random.random(len(rates)) < rates

    def add_label(
        self, name: str, share: np.ndarray | float, recall: np.ndarray | float = 0.6, likeness: float = 0.05
    ) -> None:
        """The model finds `recall` of it, and a fifth of its predictions are wrong. Both may differ by author."""
        false_alarms = np.mean(share) * np.mean(recall) / 4 / (1 - np.mean(share))
        self.true[name] = self._happens(share, likeness)
        self.predicted[name] = np.where(self.true[name], self._happens(recall, 0.05), self._happens(false_alarms, 0.01))

    def _sentences(self, labels: dict[str, np.ndarray], document: int) -> list[dict]:
        first = np.searchsorted(self.document, document)
        sentences = [
            {"start": _WIDTH * number, "end": _WIDTH * (number + 1) - 1, "labels": []}
            for number in range(self.sentences[document])
        ]
        for name, has_it in labels.items():
            for number in has_it[first : first + len(sentences)].nonzero()[0]:
                sentences[number]["labels"].append(name)
        return sentences

    def predictions(self, **by_author: np.ndarray) -> list[Record]:
        """Each keyword is a column, with a value for each author."""
        records = []
        for document, author in enumerate(self.author.tolist()):
            sentences = self._sentences(self.predicted, document)
            sentences[0]["scores"] = dict.fromkeys(self.predicted, 0.0)
            fields = {"id": document, "author": f"a{author}", "text": f"w{document:05}. " * len(sentences)}
            fields |= {name: values[author].item() for name, values in by_author.items()}
            records.append(Record(fields | {"sentences": sentences, "model": "fast"}, f"document {document}"))
        return records

    def labelled(self, predictions: list[Record], plan: SamplePlan) -> list[Record]:
        """A sample as `sample` draws it, with the true labels."""
        return [
            Record(fields | {"sentences": self._sentences(self.true, fields["id"])}, f"sample {fields['id']}")
            for fields in blind_sample(predictions, plan)
        ]
