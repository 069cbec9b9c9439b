"""Invented corpora whose true shares are known, as a biased model would label them. They hold counts, and no text."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Simulated:
    """Each array has a value for each document. The last three count sentences."""

    authors: np.ndarray
    sentences: np.ndarray
    true: np.ndarray
    found: np.ndarray
    wrongly_given: np.ndarray

    @property
    def predicted(self) -> np.ndarray:
        return self.found + self.wrongly_given


def _around(random: np.random.Generator, mean: np.ndarray | float, correlation: float, size: int) -> np.ndarray:
    """Rates with this mean, which give two sentences that share one this correlation."""
    strength = 1 / correlation - 1
    mean = np.clip(mean, 1e-9, 1 - 1e-9)
    return random.beta(mean * strength, (1 - mean) * strength, size)


def simulate(
    random: np.random.Generator,
    share: np.ndarray | float,
    authors: int = 600,
    posts: float = 3,
    length: np.ndarray | float = 9,
    recall: np.ndarray | float = 0.6,
    precision: float = 0.8,
    likeness: float = 0.05,
) -> Simulated:
    """`share`, `length` and `recall` may differ by author. Labels and errors both run in authors and in documents."""
    author = np.repeat(np.arange(authors), random.geometric(1 / posts, authors))
    count = len(author)
    usual_length = np.broadcast_to(length, authors)[author]
    sentences = np.ceil(usual_length * random.lognormal(-0.32, 0.8, count)).astype(int)

    def rates(mean: np.ndarray | float, correlation: float) -> np.ndarray:
        return _around(random, _around(random, mean, correlation, authors)[author], correlation, count)

    true = random.binomial(sentences, rates(share, likeness))
    found = random.binomial(true, rates(recall, 0.05))
    false_alarms = np.mean(share) * np.mean(recall) * (1 / precision - 1) / (1 - np.mean(share))
    return Simulated(author, sentences, true, found, random.binomial(sentences - true, rates(false_alarms, 0.01)))
