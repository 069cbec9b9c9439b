"""Micro-F1 and speed of our models and their peers on the same forum posts, as a chart and a table in docs.

Needs the data folder and the `encoder` extra. The first run trains the peers, in about a quarter of an hour, and keeps
them in ~/.cache/suicide-sent-benchmarks.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from common import DATA, forum_texts, run_parts
from joblib import Memory
from racing import Preparation, cores, ours, piping, race
from shipped_accuracy import MODELS, summary
from sklearn.metrics import f1_score
from sources import Sources, read_jsonl

from corpus_tools.figures.saving import picture
from corpus_tools.figures.style import BLUE, GREY, add_note
from spacy_suicide_sent.arrays import Array

CHART = Path(__file__).parent.parent / "docs" / "accuracy-against-speed.svg"
TABLE = CHART.with_suffix(".csv")
THRESHOLDS = np.arange(0.05, 0.7, 0.025)
MINILM_EVERY = 3  # It reads slowly, so it learns from one sentence in so many.
remembered = Memory(Path.home() / ".cache" / "suicide-sent-benchmarks", verbose=0).cache


@dataclass
class Peer:
    name: str
    training_sentences: int
    scores: Callable[[list[str]], Array]
    timed_on: Callable[[list[str]], Preparation]


def spacy_peer(name: str, texts: list[str], targets: Array, epochs: int, model: dict | None, rate: float) -> Peer:
    weights = remembered(peers.train_textcat)(texts, targets, epochs, model, rate)

    def load() -> peers.Language:
        return peers.textcat(model).from_bytes(weights)

    def scores(sentences: list[str]) -> Array:
        return np.array([[doc.cats[label] for label in peers.LABELS] for doc in load().pipe(sentences)])

    return Peer(name, len(texts), scores, partial(piping, load))


def sklearn_peer(name: str, train: Callable, texts: list[str], targets: Array) -> Peer:
    scores = remembered(train)(texts, targets).predict_proba
    return Peer(name, len(texts), scores, lambda sentences: lambda: partial(scores, sentences))


def trained_peers(sources: Sources) -> Iterator[Peer]:
    texts, targets = peers.labelled_sentences(sources.labelled["forum"])
    yield spacy_peer("spaCy bag of words", texts, targets, 4, peers.BAG_OF_WORDS, 0.01)
    yield sklearn_peer("TF-IDF", peers.train_tf_idf, texts, targets)
    yield spacy_peer("spaCy textcat", texts, targets, 4, None, 0.001)
    yield sklearn_peer("MiniLM, frozen", peers.train_on_minilm, texts[::MINILM_EVERY], targets[::MINILM_EVERY])


def measured() -> Iterator[dict]:
    sources = Sources(DATA)
    sentences, truth = peers.labelled_sentences(read_jsonl(DATA / "forum" / "dev.jsonl"))
    held_out, held_out_truth = peers.labelled_sentences(sources.held_out["forum"])

    def row(name: str, is_ours: bool, micro_f1: float, timed: Preparation, trained_on: str) -> dict:
        speed = len(sentences) / race(1 if name == "encoder" else 3, timed=timed)["timed"]
        print(f"{name}: micro-F1 {micro_f1:.3f}, {speed:,.0f} sentences/s", flush=True)
        figures = {"micro_f1": round(micro_f1, 3), "sentences_a_second": round(speed)}
        return {"model": name, "ours": is_ours, **figures, "trained_on": trained_on}

    for peer in trained_peers(sources):
        scores = peer.scores(held_out)
        threshold = max(THRESHOLDS, key=lambda least: f1_score(held_out_truth, scores >= least, average="micro"))
        micro_f1 = f1_score(truth, peer.scores(sentences) >= threshold, average="micro")
        trained_on = f"{peer.training_sentences} model-labelled sentences of other forum posts"
        yield row(peer.name, False, micro_f1, peer.timed_on(sentences), trained_on)
    for model in MODELS:
        timed = piping(partial(ours, model=model), forum_texts())
        trained_on = "the same forum posts and the model card's other sources"
        yield row(model, True, summary("forum/dev", model)["micro_f1"], timed, trained_on)


@cores(1)
def measure() -> None:
    pd.DataFrame(measured()).to_csv(TABLE, index=False)


def draw() -> None:
    table = pd.read_csv(TABLE)
    with picture(CHART, (6.4, 3.4)) as figure:
        axes = figure.subplots()
        for is_ours, rows in table.groupby("ours"):
            colour, style = (BLUE, "o-") if is_ours else (GREY, "s")
            axes.plot(rows["sentences_a_second"], rows["micro_f1"], style, color=colour, markersize=6)
            look = {"color": colour, "ha": "center", "weight": "bold" if is_ours else "normal"}
            for row in rows.itertuples():
                place = row.sentences_a_second, row.micro_f1
                axes.annotate(f"{row.model}\n{row.micro_f1:.2f}", place, (0, 7), textcoords="offset points", **look)
        axes.set(xscale="log", xlabel="Sentences a second on one core", ylabel="Micro-F1 on forum posts")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.margins(x=0.12, y=0.18)
        add_note(
            figure,
            "Our models are blue. The posts are model-labelled. All learned from the same other forum posts, MiniLM "
            "from a third of them, and ours from further sources too. Only our times include finding the sentences.",
        )


if __name__ == "__main__":
    run_parts(measure, draw)
