"""Estimates the 21 answers of a depression inventory. No open data has true answers, so its accuracy is unknown."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ..arrays import Array
from ..errors import InputError
from .markers import StyleCounter
from .screening.histories import History
from .screening.model import ScreeningModel

POLARITY = "polarity"
# Each item's topic, and the lexical categories that bear on it. The paper does not give its own mapping.
ITEMS = {
    "sadness": (POLARITY, "crying_guilt"),
    "pessimism": (POLARITY, "absolutist"),
    "failure": ("self_reference", "absolutist"),
    "pleasure": (POLARITY, "disorder"),
    "guilt": ("crying_guilt", "self_reference"),
    "punishment": ("crying_guilt",),
    "self-dislike": ("self_reference", POLARITY),
    "self-criticism": ("self_reference", "crying_guilt"),
    "suicidal thoughts": ("disorder", "absolutist"),
    "crying": ("crying_guilt",),
    "agitation": ("sleep_anxiety", "irritation_fatigue"),
    "interest": (POLARITY, "disorder"),
    "decisions": ("sleep_anxiety",),
    "worth": ("self_reference", "absolutist"),
    "energy": ("irritation_fatigue",),
    "sleep": ("sleep_anxiety",),
    "irritability": ("irritation_fatigue",),
    "appetite": ("disorder",),
    "concentration": ("sleep_anxiety", "irritation_fatigue"),
    "fatigue": ("irritation_fatigue",),
    "sex": ("disorder",),
}
LETTERED = (16, 18)
_CATEGORIES = sorted({category for categories in ITEMS.values() for category in categories})
_BANDS = (10, 19, 30)
_FEWEST_TO_FIT = 5

Answers = list[str]


def allowed_answers(item: int) -> list[str]:
    return "0 1a 1b 2a 2b 3a 3b".split() if item in LETTERED else list("0123")


def _values(sheets: Sequence[Answers]) -> Array:
    return np.array([[int(answer[0]) for answer in answers] for answers in sheets]).reshape(-1, len(ITEMS))


def agreement(truth: Sequence[Answers], estimates: Sequence[Answers]) -> dict[str, float]:
    true, estimated = _values(truth), _values(estimates)
    totals = true.sum(axis=1), estimated.sum(axis=1)
    return {
        "AHR": float((np.array(truth) == np.array(estimates)).mean()),
        "ACR": float(1 - np.abs(true - estimated).mean() / 3),
        "ADODL": float(1 - np.abs(totals[0] - totals[1]).mean() / 63),
        "DCHR": float((np.digitize(totals[0], _BANDS) == np.digitize(totals[1], _BANDS)).mean()),
    }


def _answers(values: Array, known: Sequence[Answers] = ()) -> list[Answers]:
    """Where an answer needs a letter, it takes the one that the `known` answers have most, or "a"."""
    letters = {item: max("ab", key=Counter(a[item - 1][1:] for a in known).__getitem__) for item in LETTERED}
    return [
        [f"{value}{letters.get(item, '') if value else ''}" for item, value in enumerate(row, 1)]
        for row in np.floor(values + 0.5).clip(0, 3).astype(int).tolist()
    ]


class Questionnaire:
    """Each category is scaled to 0 to 3 among these authors, so an estimate depends on who else is there."""

    def __init__(self, model: ScreeningModel, histories: Sequence[History]) -> None:
        self._authors = [history.author for history in histories]
        counter = StyleCounter.of(empath=True)
        counts = np.array([counter.counts(history.writings).sum(axis=0) for history in histories])
        rates = dict(zip(counter.names, np.nan_to_num(counter.markers(counts)).T, strict=True))
        rates[POLARITY] = rates["empath_negative_emotion"] - rates["empath_positive_emotion"]
        categories = np.column_stack([rates[name] for name in _CATEGORIES])
        categories = 3 * (categories - categories.min(axis=0)) / np.ptp(categories, axis=0).clip(1e-9)
        judged = list(model.predict(histories))
        self._is_positive = np.array([row["decision"] == 1 for row in judged])
        self._categories, self._scores = categories, 3 * np.array([[row["score"]] for row in judged])
        self._features = np.hstack([self._categories, self._scores])

    def _by_paper(self) -> list[Answers]:
        """Half the classifier's score and half the item's categories, and at most 1 for an author judged negative."""
        lexical = [self._categories[:, list(map(_CATEGORIES.index, names))].mean(axis=1) for names in ITEMS.values()]
        values = (np.column_stack(lexical) + self._scores) / 2
        return _answers(np.where(self._is_positive[:, None], values, values.clip(max=1)))

    def _fitted(self, rows: Array, truth: list[Answers], others: Array) -> list[Answers]:
        ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(0, 4, 9))).fit(self._features[rows], _values(truth))
        return _answers(ridge.predict(self._features[others]), truth)

    def _known(self, truth: Mapping[str, Answers]) -> tuple[Array, list[Answers]]:
        rows = [number for number, author in enumerate(self._authors) if author in truth]
        if len(rows) < _FEWEST_TO_FIT:
            raise InputError(f"fitting needs true answers for {_FEWEST_TO_FIT} of these authors; {len(rows)} have them")
        return np.array(rows), [truth[self._authors[row]] for row in rows]

    def estimate(self, truth: Mapping[str, Answers] | None = None) -> dict[str, Answers]:
        """The paper's estimate, or given some authors' true answers, a ridge regression fitted to them."""
        everyone = np.arange(len(self._authors))
        answers = self._by_paper() if truth is None else self._fitted(*self._known(truth), everyone)
        return dict(zip(self._authors, answers, strict=True))

    def measure(self, truth: Mapping[str, Answers]) -> dict[str, dict[str, float]]:
        """The fit and the medians are scored on authors that they did not see."""
        rows, known = self._known(truth)
        fitted, medians, by_paper = [], [], self._by_paper()
        for train, test in KFold(min(len(rows), 20)).split(rows):
            seen = [known[i] for i in train]
            fitted += self._fitted(rows[train], seen, rows[test])
            medians += _answers(np.median(_values(seen), axis=0)[None], seen) * len(test)
        systems = {"fitted": fitted, "paper": [by_paper[row] for row in rows], "median": medians}
        return {name: agreement(known, estimates) for name, estimates in systems.items()}
