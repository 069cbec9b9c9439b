"""Every feature through every interface, beside its peer. Run it on one core: taskset -c 0 python ..."""

import re
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import pandas as pd
import spacy
from common import COMMAND, DATA, notes, run_parts, seconds, table
from peers import BAG_OF_WORDS, textcat, train_textcat
from sources import EMOTIONS, read_jsonl, written
from spacy.language import Language

from corpus_tools import SentenceEmotionClassifier, label_sentences, read_corpus, write_corpus
from corpus_tools.annotation.cache import forget_annotators
from corpus_tools.commands.main import main
from corpus_tools.training.recipe import Recipe
from spacy_suicide_sent.authors.transformer import StyleMarkers
from spacy_suicide_sent.text import word_types

ROUNDS = 3
NOTE = Path(__file__).parent.parent / "examples" / "notes" / "dear-jane.txt"
POSTS = table("cssrs/posts.csv")["text"].tolist()[-3000:]
Work = Callable[[], object]


def ours(component: str = "suicide_sent", model: str = "fast") -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe(component, config={"model": model} if component == "suicide_sent" else {})
    return nlp


@cache
def sentences_of(texts: tuple[str, ...]) -> list[str]:
    return [span.text for doc in ours("suicide_sent_sentences").pipe(texts) for span in doc.sents]


def piping(make: Callable[[], Language], texts: list[str]) -> Callable[[], Work]:
    """A new pipeline for each round, so that neither the tokenizer nor we have cached a word."""

    def prepare() -> Work:
        nlp = make()
        nlp("I am so sad.")
        word_types.forget_types()
        return lambda: deque(nlp.pipe(texts), 0)

    return prepare


def race(rounds: int = ROUNDS, **preparations: Callable[[], Work]) -> dict[str, float]:
    """The best time of each, taking turns."""
    times = [{name: seconds(prepare()) for name, prepare in preparations.items()} for _ in range(rounds)]
    return pd.DataFrame(times).min().to_dict()


def component() -> None:
    russian = table("brighter/ru_train.csv")["text"].tolist()
    inputs = {
        "posts": POSTS,
        "single sentences": sentences_of(tuple(POSTS)),
        "long posts": [" ".join(POSTS[start : start + 50]) for start in range(0, 1500, 50)],
        "no punctuation": [re.sub(r"[^\w\s]", "", post).lower() for post in POSTS[:1500]],
        "emoji": [post.replace(".", " 😢💔.") for post in POSTS[:1500]],
        "Russian": russian,
    }
    for name, texts in inputs.items():
        sentences = sentences_of(tuple(texts)) if name != "single sentences" else texts
        took = race(
            3,
            ours=piping(ours, texts),
            textcat=piping(textcat, sentences),
            bag=piping(lambda: textcat(BAG_OF_WORDS), sentences),
            tokens=piping(lambda: spacy.blank("en"), texts),
            scores=piping(lambda: ours("suicide_sent_word_scores"), texts),
            style=piping(lambda: ours("suicide_sent_style"), texts),
        )
        print(
            f"{name}: {len(sentences) / took['ours']:,.0f} sentences/s, {took['textcat'] / took['ours']:.1f}x textcat,",
            f"{took['bag'] / took['ours']:.2f}x bag of words. Time beside tokenising alone:",
            *(f"{part} {took[part] / took['tokens']:.2f}" for part in ("ours", "scores", "style")),
        )


def models() -> None:
    """Each shipped model on forum posts, beside textcat and beside MiniLM in torch, which gives only vectors."""
    from codebooks import untuned_vectors

    def both() -> Language:
        nlp = ours(model="default")
        nlp.add_pipe("suicide_sent", name="constructs", config={"model": "constructs"})
        return nlp

    posts = [post["text"] for post in read_jsonl(DATA / "forum" / "dev.jsonl")]
    sentences = sentences_of(tuple(posts))
    untuned_vectors(["Ready."])
    took = race(
        2,
        textcat=piping(textcat, sentences),
        **{model: piping(partial(ours, model=model), posts) for model in ("fast", "default", "constructs")},
        default_and_constructs=piping(both, posts),
    ) | race(
        1, minilm=lambda: lambda: untuned_vectors(sentences), encoder=piping(partial(ours, model="encoder"), posts)
    )
    for name, time in took.items():
        ratios = f"{took['textcat'] / time:.2f}x textcat, {took['minilm'] / time:.1f}x MiniLM"
        print(f"{name}: {len(sentences) / time:,.0f} sentences/s, {ratios}")


def one_note() -> None:
    nlp, peer, texts = ours(), textcat(), [note["text"] for note in notes("letters")]
    split = [sentences_of((text,)) for text in texts]
    took = race(
        20,
        ours=lambda: lambda: [nlp(text) for text in texts],
        batched=lambda: lambda: [list(peer.pipe(sentences)) for sentences in split],
        one_by_one=lambda: lambda: [peer(sentence) for sentences in split for sentence in sentences],
    )
    print(f"nlp(note): {1000 * took['ours'] / len(texts):.2f} ms; textcat on its sentences takes")
    print(f"{took['batched'] / took['ours']:.1f}x as a batch, {took['one_by_one'] / took['ours']:.1f}x one by one")


def interfaces() -> None:
    def fresh(work: Work) -> Callable[[], Work]:
        def prepare() -> Work:
            forget_annotators()
            label_sentences("Ready.", model="fast")
            word_types.forget_types()
            return work

        return prepare

    sentences = sentences_of(tuple(POSTS))
    estimator = SentenceEmotionClassifier(base="fast").fit(["I love you.", "So."] * 2, [["love"], []] * 2)
    with tempfile.TemporaryDirectory() as folder:

        def command(kind: str) -> Work:
            write_corpus(({"id": i, "text": text} for i, text in enumerate(POSTS)), f"{folder}/in.{kind}")
            arguments = ["annotate", "--model", "fast", f"{folder}/in.{kind}", "-o", f"{folder}/out.{kind}"]
            return lambda: main(arguments, standalone_mode=False)

        took = race(
            pipe=piping(ours, POSTS),
            **{kind: fresh(command(kind)) for kind in ("jsonl", "csv", "parquet", "xlsx")},
            data_frame=fresh(lambda: label_sentences(POSTS, model="fast")),
            scikit_learn=fresh(lambda: estimator.predict(sentences)),
        )
    print("Speed beside nlp.pipe:", *(f"{name} {took['pipe'] / time:.0%}" for name, time in took.items()))


def start() -> None:
    def process(*arguments: object) -> Callable[[], Work]:
        return lambda: lambda: subprocess.run(list(map(str, arguments)), check=True, stdout=subprocess.DEVNULL)

    blank = "import spacy; spacy.blank('en')"
    hide_ours = (
        "import importlib.metadata as m; all = m.Distribution.discover;"
        "m.Distribution.discover = lambda **k: (d for d in all(**k) if 'suicide' not in str(d._path));"
    )
    took = race(
        5,
        blank=process(sys.executable, "-c", blank),
        without_us=process(sys.executable, "-c", hide_ours + blank),
        fast=process(*COMMAND, "annotate", NOTE, "--model", "fast"),
        default=process(*COMMAND, "annotate", NOTE),
        help=process(*COMMAND, "--help"),
    )
    print(f"spacy.blank: {took['blank']:.2f} s. Beside it:", *(f"{k} {v / took['blank']:.2f}" for k, v in took.items()))


def training() -> None:
    records = read_corpus(DATA / "notes" / "train.jsonl")
    took, peer = seconds(lambda: Recipe().fit(records)), seconds(lambda: train_textcat(notes("train"), 15))
    print(f"tuned: {took:.1f} s, {took / peer:.2f} of the {peer:.1f} s of 15 epochs of textcat")
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(written("sentences", EMOTIONS), f"{folder}/written.jsonl")
        many = read_corpus(f"{folder}/written.jsonl")
    small, large = seconds(lambda: Recipe().fit(many[::10])), seconds(lambda: Recipe().fit(many))
    print(f"ten times the corpus takes {large / small:.1f} times as long")


def style() -> None:
    from empath import Empath

    peer = Empath()

    def counting(**settings: bool) -> Work:
        markers = StyleMarkers(**settings).fit([])
        return lambda: markers.transform(POSTS)

    took = race(
        3,
        tokenising=piping(lambda: spacy.blank("en"), POSTS),
        empath=lambda: lambda: list(map(peer.analyze, POSTS)),
        markers=counting,
        with_empaths_categories=lambda: counting(empath=True),
    )
    for name in ("markers", "with_empaths_categories"):
        print(f"{name}: {took[name] / took['tokenising']:.2f} of tokenising, {took['empath'] / took[name]:.0f}x Empath")


if __name__ == "__main__":
    run_parts(models, component, one_note, interfaces, start, training, style)
