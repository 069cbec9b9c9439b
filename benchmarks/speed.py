"""Every feature through every interface, beside its peer. Each ratio is from one run, on one core unless it says so.

    python benchmarks/speed.py [DATA] [PART ...]

`encoder` needs that extra, and downloads its base model once. The parts up to `start` take about five minutes, and the
later ones run the scripts of their names, on every core. `training` and `other_inputs` run only when named.
"""

import compileall
import io
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from common import DATA, HAS_DATA, forum_texts, notes, own_notes, post_texts, run_parts, seconds, table
from peers import BAG_OF_WORDS, labelled_sentences, textcat, train_textcat
from racing import Preparation, Work, blank, cores, ours, piping, race, sentences_of
from spacy.language import Language

from corpus_tools import SentenceEmotionClassifier, label_sentences, read_corpus, write_corpus
from corpus_tools.annotation.cache import forget_annotators
from corpus_tools.commands.main import main
from corpus_tools.training.recipe import Recipe
from spacy_suicide_sent.authors.transformer import StyleMarkers
from spacy_suicide_sent.text.quick_english import QuickEnglish
from spacy_suicide_sent.text.word_types import forget_types

ROOT = Path(__file__).parent.parent
NOTE = ROOT / "examples" / "notes" / "dear-jane.txt"
POSTS = post_texts()[-3000:]


def lacks(*modules: str) -> bool:
    if missing := [module for module in modules if not find_spec(module)]:
        print(f"Skipped, because {missing[0]} is not installed.")
    return bool(missing)


def fast_on(name: str, texts: list[str], rounds: int) -> None:
    sentences = sentences_of(tuple(texts))
    took = race(
        rounds,
        fast=piping(ours, texts),
        quick=piping(partial(ours, start=QuickEnglish), texts),
        textcat=piping(textcat, sentences),
        bag=piping(partial(textcat, BAG_OF_WORDS), sentences),
        tokens=piping(blank, texts),
        word_scores=piping(partial(ours, "suicide_sent_word_scores"), texts),
        style=piping(partial(ours, "suicide_sent_style"), texts),
    )
    for heading, time in ((name, took["fast"]), ("  in QuickEnglish", took["quick"])):
        ratios = f"{took['textcat'] / time:.1f}x textcat, {took['bag'] / time:.2f}x bag of words"
        print(f"{heading}: {len(sentences) / time:,.0f} sentences/s, {ratios}")
    parts = (f"{part} {took[part] / took['tokens']:.2f}" for part in ("fast", "word_scores", "style"))
    print("  time beside tokenising alone:", ", ".join(parts))


@cores(1)
def posts() -> None:
    """The best of the rounds leaves out what a process does once, such as compiling the rules."""
    fast_on("fast on posts", POSTS, 3)


@cores(1)
def other_inputs() -> None:
    some = POSTS[:1500]
    fast_on("single sentences", sentences_of(tuple(some)), 2)
    fast_on("long posts", [" ".join(some[start : start + 50]) for start in range(0, len(some), 50)], 2)
    fast_on("no punctuation", [re.sub(r"[^\w\s]", "", post).lower() for post in some], 2)
    fast_on("emoji", [post.replace(".", " 😢💔.") for post in some], 2)
    fast_on("every post damaged", [f"<p>{post.replace('.', '.&nbsp;')}</p>" for post in some], 2)
    if HAS_DATA:
        fast_on("Russian", table("brighter/ru_train.csv")["text"].tolist(), 2)


@cores(1)
def models() -> None:
    """On forum posts."""

    def both() -> Language:
        nlp = ours(model="default")
        nlp.add_pipe("suicide_sent", name="constructs", config={"model": "constructs"})
        return nlp

    texts = forum_texts()
    sentences = sentences_of(tuple(texts))
    took = race(
        2,
        textcat=piping(textcat, sentences),
        **{model: piping(partial(ours, model=model), texts) for model in ("fast", "default", "constructs")},
        default_and_constructs=piping(both, texts),
    )
    for name, time in took.items():
        print(f"{name}: {len(sentences) / time:,.0f} sentences/s, {took['textcat'] / time:.2f}x textcat")


def two_cores() -> None:
    def on(count: int) -> float:
        with cores(count):
            return race(3, default=piping(partial(ours, model="default"), forum_texts()))["default"]

    print(f"default on two cores: {on(1) / on(2):.2f} times as fast as on one")


@cores(1)
def encoder() -> None:
    """Beside the way of version 0.1, which read every sentence with torch."""
    if lacks("torch", "transformers"):
        return
    now, before = ours(model="encoder"), ours(model="encoder")
    model = before.get_pipe("suicide_sent").label_model
    voters = model.classifiers.voters
    voters = voters | {"encoder": replace(voters["encoder"], eight_bit=False, read_from=0)}
    before.get_pipe("suicide_sent").label_model = replace(model, classifiers=replace(model.classifiers, voters=voters))

    texts = forum_texts()[::3]
    took = race(1, now=piping(lambda: now, texts), before=piping(lambda: before, texts))
    speed, gain = len(sentences_of(tuple(texts))) / took["now"], took["before"] / took["now"]
    print(f"encoder: {speed:,.0f} sentences/s, {gain:.1f} times as fast as reading every sentence with torch")


@cores(1)
def one_note() -> None:
    letters = notes("letters") if HAS_DATA else own_notes("letters")[::50]
    nlp, peer, texts = ours(), textcat(), [note["text"] for note in letters]
    split = [sentences_of((text,)) for text in texts]
    took = race(
        10,
        ours=lambda: lambda: [nlp(text) for text in texts],
        batched=lambda: lambda: [list(peer.pipe(sentences)) for sentences in split],
        one_by_one=lambda: lambda: [peer(sentence) for sentences in split for sentence in sentences],
    )
    print(f"nlp(note): {1000 * took['ours'] / len(texts):.2f} ms; textcat on its sentences takes")
    print(f"{took['batched'] / took['ours']:.1f}x as a batch, {took['one_by_one'] / took['ours']:.1f}x one by one")


@cores(1)
def interfaces() -> None:
    def fresh(work: Work) -> Preparation:
        def prepare() -> Work:
            forget_annotators()
            label_sentences("Ready.", model="fast")
            forget_types()
            return work

        return prepare

    sentences = sentences_of(tuple(POSTS))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It is only timed, so it need not have enough to learn from.
        estimator = SentenceEmotionClassifier(base="fast").fit(["I love you.", "So."] * 2, [["love"], []] * 2)
    # Warnings about the text would be printed in every round.
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):

        def command(kind: str) -> Work:
            write_corpus(({"id": i, "text": text} for i, text in enumerate(POSTS)), f"{folder}/in.{kind}")
            arguments = ["annotate", "--model", "fast", f"{folder}/in.{kind}", "-o", f"{folder}/out.{kind}"]
            return lambda: main(arguments, standalone_mode=False)

        took = race(
            3,
            pipe=piping(ours, POSTS),
            **{kind: fresh(command(kind)) for kind in ("jsonl", "csv", "parquet", "xlsx")},
            data_frame=fresh(lambda: label_sentences(POSTS, model="fast")),
            scikit_learn=fresh(lambda: estimator.predict(sentences)),
        )
    print("Speed beside nlp.pipe:", *(f"{name} {took['pipe'] / time:.0%}" for name, time in took.items()))


@cores(1)
def start() -> None:
    """spaCy imports torch wherever it is installed, which would hide our part, so it is also timed without."""

    def process(program: str) -> Preparation:
        return lambda: lambda: subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)

    for package in ("corpus_tools", "spacy_suicide_sent"):
        compileall.compile_dir(ROOT / package, quiet=1)  # As pip does.
    command = "from corpus_tools.commands.main import main; main({})".format
    programs = {
        "blank": "import spacy; spacy.blank('en')",
        "fast": command(["annotate", str(NOTE), "--model", "fast"]),
        "default": command(["annotate", str(NOTE)]),
        "help": command(["--help"]),
    }
    openings = {"without torch": "import sys; sys.modules['torch'] = None;"}
    for name, opening in (openings | ({"with torch": ""} if find_spec("torch") else {})).items():
        took = race(10, **{part: process(opening + program) for part, program in programs.items()})
        ratios = (f"{part} {took[part] / took['blank']:.2f}" for part in ("fast", "default", "help"))
        print(f"{name}, spacy.blank takes {took['blank']:.2f} s. Beside it:", ", ".join(ratios))


@cores(1)
def training() -> None:
    def fitting(corpus: list[dict]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            write_corpus(corpus, f"{folder}/corpus.jsonl")
            records = read_corpus(f"{folder}/corpus.jsonl")
        return seconds(lambda: Recipe().fit(records))

    corpus = notes("train") if HAS_DATA else own_notes()[::4]
    took, peer = fitting(corpus), seconds(lambda: train_textcat(*labelled_sentences(corpus), epochs=15))
    print(f"tuned: {took:.1f} s, {took / peer:.2f} of the {peer:.1f} s of 15 epochs of textcat")
    print(f"ten times the corpus takes {fitting(own_notes()) / fitting(own_notes()[::10]):.1f} times as long")


@cores(1)
def style() -> None:
    if lacks("empath"):
        return
    from empath import Empath

    peer = Empath()

    def counting(**settings: bool) -> Work:
        markers = StyleMarkers(**settings).fit([])
        return lambda: markers.transform(POSTS)

    took = race(
        2,
        tokenising=piping(blank, POSTS),
        empath=lambda: lambda: list(map(peer.analyze, POSTS)),
        markers=counting,
        with_empaths_categories=lambda: counting(empath=True),
    )
    for name in ("markers", "with_empaths_categories"):
        print(f"{name}: {took[name] / took['tokenising']:.2f} of tokenising, {took['empath'] / took[name]:.0f}x Empath")


def script(name: str, *needs: str) -> Callable[[], None]:
    """Another benchmark, as a part of this one."""

    def part() -> None:
        if not lacks(*needs):
            subprocess.run(
                [sys.executable, ROOT / "benchmarks" / f"{name}.py", *([DATA] if HAS_DATA else [])], check=True
            )

    part.__name__ = name
    return part


if __name__ == "__main__":
    own = posts, models, two_cores, encoder, one_note, interfaces, style, start
    scripts = script("growth"), script("scale"), script("report_page", "playwright")
    run_parts(*own, *scripts, on_request=(training, other_inputs))
