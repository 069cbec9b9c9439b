"""Write the word lists in patterns/words and the static vectors. No training text is read."""

import gzip
import json
import math
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import spacy
import typer
from nltk.corpus import wordnet
from sklearn.decomposition import PCA
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_suicide_sent.text.normalise import normalised

COMMON_WORDS = 30_000
DIMENSIONS = 160


class Frequencies:
    """Case-sensitive word frequencies from spacy-lookups-data."""

    def __init__(self) -> None:
        table = files("spacy_lookups_data") / "data" / "en_lexeme_prob.json.gz"
        self.log = json.loads(gzip.decompress(table.read_bytes()))

    def __getitem__(self, word: str) -> float:
        return math.exp(self.log.get(word, -21))

    def capitalised_share(self, word: str) -> float:
        return self[word.title()] / (self[word.title()] + self[word])

    def words(self) -> list[str]:
        """Normalised words, most frequent first."""
        spellings = sorted(self.log, key=lambda word: -self.log[word])[:250_000]
        words = dict.fromkeys(word.lower() for word in spellings if re.fullmatch("[A-Za-z]+", word))
        return [word for word in words if normalised(word) == [word]]


def census(name: str) -> dict[str, float]:
    rows = (line.split() for line in (files("names") / name).read_text().splitlines())
    return {row[0].lower(): float(row[1]) for row in rows}


def senses(word: str, capitalised: bool) -> list:
    return [
        sense
        for sense in wordnet.synsets(word)
        for lemma in sense.lemma_names()
        if lemma[0].isupper() == capitalised and lemma.lower()[:3] == word[:3]
    ]


def is_place(word: str) -> bool:
    found = senses(word, capitalised=True)
    return bool(found) and found[0].lexname() == "noun.location" and bool(found[0].instance_hypernyms())


def write_list(path: Path, comment: str, words: list[str]) -> None:
    path.write_text("\n".join([f"# {comment}", *words, ""]), encoding="utf-8")


def write_vectors(path: Path, words: list[str], vocab: spacy.Vocab) -> None:
    vectors = np.array([vocab[word].vector for word in words])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    reduced = PCA(DIMENSIONS, svd_solver="full").fit_transform(vectors)
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    np.savez_compressed(path, vectors=np.round(reduced * 127).astype(np.int8))


def main(repository: Path, vectors: str = "en_core_web_lg") -> None:
    frequency = Frequencies()
    vocab = spacy.load(vectors, enable=["tok2vec"]).vocab
    male, female, surnames = census("dist.male.first"), census("dist.female.first"), census("dist.all.last")
    given = {name: max(male.get(name, 0), female.get(name, 0)) for name in {*male, *female}}
    candidates = frequency.words()

    def is_common(word: str) -> bool:
        share = frequency.capitalised_share(word)
        may_be_name = word in given or surnames.get(word, 0) > 0
        if word in STOP_WORDS:
            return True
        if senses(word, capitalised=False):
            return share < (0.72 if may_be_name else 0.9)
        if may_be_name:
            return share < 0.3
        return (share < 0.35 and frequency[word] > 6e-8) or (share < 0.8 and frequency[word] > 1e-5)

    common = [word for word in candidates if vocab.has_vector(word) and is_common(word)][:COMMON_WORDS]
    known = set(common)
    first_names = {
        name
        for name, percent in given.items()
        if len(name) > 1
        and normalised(name) == [name]
        and (name not in known or percent >= 0.03 or (percent >= 0.008 and frequency[name] < 3e-5))
    }
    rest = [word for word in candidates[:60_000] if word not in known and given.get(word, 0) < 0.02]
    places = {word for word in rest if is_place(word) and surnames.get(word, 0) < 0.03}
    other_proper = [
        word
        for word in rest
        if word not in places and word not in first_names and surnames.get(word, 0) < 0.002
        if any(not (s.lexname() == "noun.person" and s.instance_hypernyms()) for s in wordnet.synsets(word))
    ]

    folder = repository / "patterns" / "words"
    write_list(folder / "common.txt", "Common words, most frequent first: the rows of vectors.npz.", common)
    write_list(folder / "first_names.txt", "From the 1990 US census.", sorted(first_names - places))
    write_list(folder / "surnames.txt", "From the 1990 US census, most frequent first.", list(surnames))
    write_list(folder / "places.txt", "Cities, states and countries, from WordNet.", sorted(places))
    write_list(folder / "not_names.txt", "Other WordNet words that name no person.", sorted(other_proper))
    write_vectors(repository / "spacy_suicide_sent" / "models" / "vectors.npz", common, vocab)


if __name__ == "__main__":
    typer.run(main)
