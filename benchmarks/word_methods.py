"""The word-level methods. Needs the words extra and en_core_web_lg, or its folder in the variable VECTORS."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import spacy
from common import DATA, printed_json, run_parts, seconds, table
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from corpus_tools.corpus.labelled_texts import read_labelled_texts
from corpus_tools.formats.base import ReadOptions
from spacy_suicide_sent.arrays import unit_rows
from spacy_suicide_sent.text.lexicon import common_vectors, word_list
from spacy_suicide_sent.words.clustering import HyperoctantClustering, coherence
from spacy_suicide_sent.words.embeddings import EmotionalEmbeddings
from spacy_suicide_sent.words.fitting import polarities
from spacy_suicide_sent.words.seeds import Seeds
from spacy_suicide_sent.words.vectors import WordVectors, load_vectors

VECTORS = os.environ.get("VECTORS", "en_core_web_lg")
REVIEWS = [DATA / "uci_sentiment" / f"{name}_labelled.txt" for name in ("imdb", "yelp", "amazon_cells")]
AS_THE_PAPER = ("--no-context", "--no-shared", "--lemmas", "--stop-words")


def embeddings() -> None:
    before = load_vectors(VECTORS, {"good", "bad", "great"})
    for path in REVIEWS:
        print(path.name, pd.DataFrame(printed_json("words", "embed", path, "--vectors", VECTORS)["systems"]).T.round(3))
        after = EmotionalEmbeddings(VECTORS).fit(*read_labelled_texts(path, ReadOptions(), "")).vectors_
        for word in ("bad", "great"):
            print(f"good and {word}: {before.similarity('good', word):.2f} to {after.similarity('good', word):.2f}")


def stop_words() -> None:
    for choice in ("drop", "keep-negation", "keep"):
        found = [printed_json("words", "embed", path, "--vectors", VECTORS, *AS_THE_PAPER, choice) for path in REVIEWS]
        for system in ("EWE(1)", "EWE(delta-idf)"):
            print(choice, system, [round(one["systems"][system]["f1"], 3) for one in found])


def antonyms() -> None:
    vectors = WordVectors(list(word_list("common")), unit_rows(common_vectors()))
    signs = {word: sign for word, sign in Seeds.read().signs.items() if word in vectors.rows}
    held = set(np.random.default_rng(1).permutation(list(signs))[:400])
    for guard in (False, True):
        scores, _ = polarities(vectors, {word: sign for word, sign in signs.items() if word not in held}, 20, guard)
        agreement = np.array([scores[vectors.rows[word]] * signs[word] for word in held])
        print(f"antonyms={guard}: of 400 held-out seeds, {(agreement > 0).sum()} right, {(agreement < 0).sum()} wrong")


def representations() -> None:
    with tempfile.TemporaryDirectory() as folder:
        spanish = Path(folder, "es.csv")
        pd.concat([table("brighter/es_train.csv"), table("brighter/es_test.csv")]).to_csv(spanish, index=False)
        runs = {
            "C-SSRS": (DATA / "cssrs" / "posts.csv", "--group-by", "author"),
            "BRIGHTER, joy": (spanish, "--language", "es", "--label-column", "joy"),
        }
        for name, arguments in runs.items():
            print(name, pd.DataFrame(printed_json("words", "compare", *arguments, "--repeats", 3)).T.round(3))


def _points(count: int) -> np.ndarray:
    return unit_rows(PCA(100, random_state=0).fit_transform(unit_rows(spacy.load(VECTORS).vocab.vectors.data[:count])))


@threadpool_limits.wrap(1)
def clustering() -> None:
    points, ours = _points(12_000), HyperoctantClustering()

    def report(name: str, clusterer: HyperoctantClustering) -> None:
        took, labels = seconds(lambda: clusterer.fit(points)), clusterer.labels_
        found = f"{labels.max() + 1} clusters, {(labels >= 0).mean():.0%} of the words"
        print(f"{name}: {took:.1f} s, {found}, coherence {coherence(points, labels):.3f}")

    report("hyperoctant", ours)
    report("HDBSCAN", HDBSCAN(copy=True))
    report("k-means", KMeans(ours.labels_.max() + 1, random_state=0))


def clustering_memory() -> None:
    program = (
        "import sys, numpy; from spacy_suicide_sent.words.clustering import HyperoctantClustering as C;"
        "C().fit(numpy.load(sys.argv[1])); print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, _points(120_000))
        peak = int(subprocess.check_output([sys.executable, "-c", program, file.name]))
    print(f"120,000 words: {peak / 1000:.0f} MB at most")


if __name__ == "__main__":
    run_parts(embeddings, stop_words, antonyms, representations, clustering, clustering_memory)
