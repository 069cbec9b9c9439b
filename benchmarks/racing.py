"""Times our pipelines and their peers by turns, on a set number of cores."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from unittest.mock import patch

import pandas as pd
import spacy
from common import seconds
from spacy.language import Language
from threadpoolctl import threadpool_limits

from spacy_suicide_sent.text.word_types import forget_types
from spacy_suicide_sent.voters.runtime import forget_runtimes

Work = Callable[[], object]
Preparation = Callable[[], Work]
blank = partial(spacy.blank, "en")


@contextmanager
def cores(count: int) -> Iterator[None]:
    """For this process and those that it starts. Only Linux can also pin them."""
    allowed = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    forget_runtimes()  # They chose their threads when they were made.
    with patch.dict(os.environ, OMP_NUM_THREADS=str(count)), threadpool_limits(count):
        if allowed:
            os.sched_setaffinity(0, allowed[:count])
        yield
        if allowed:
            os.sched_setaffinity(0, allowed)


def ours(component: str = "suicide_sent", model: str = "fast", start: Callable[[], Language] = blank) -> Language:
    nlp = start()
    nlp.add_pipe(component, config={"model": model} if component == "suicide_sent" else {})
    return nlp


@cache
def sentences_of(texts: tuple[str, ...]) -> list[str]:
    return [span.text for doc in ours("suicide_sent_sentences").pipe(texts) for span in doc.sents]


def piping(make: Callable[[], Language], texts: list[str]) -> Preparation:
    """A new pipeline for each round, so that its tokenizer has cached no word."""

    def prepare() -> Work:
        nlp = make()
        nlp("I am so sad.")
        forget_types()
        return lambda: deque(nlp.pipe(texts), 0)

    return prepare


def race(rounds: int, **preparations: Preparation) -> dict[str, float]:
    """The best time of each, taking turns."""
    times = [{name: seconds(prepare()) for name, prepare in preparations.items()} for _ in range(rounds)]
    return pd.DataFrame(times).min().to_dict()
