"""Compares two groups' markers, and selects those that the paper would keep."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import stats

from ..arrays import Array
from ..dictionaries.tokens import WORD
from ..errors import InputError

SEGMENT_WORDS = 200
_ALPHA = 0.05
_LEAST_FREQUENCY = 0.5
_FEWEST_IN_A_GROUP = 4
# These follow a text's length, not its style.
_NOT_STYLE = ("word_count", "type_token_ratio")


def segments(text: str, size: int = SEGMENT_WORDS) -> list[str]:
    """Parts of `size` words. The rest joins the last part, or is the only one."""
    starts = [word.start() for word in WORD.finditer(text)]
    cuts = [0, *starts[size : len(starts) - size + 1 : size], len(text)] if starts else []
    return [text[start:end] for start, end in pairwise(cuts)]


def critical_distance(size: int) -> float:
    """Lilliefors's large-sample value at p = 0.01: the paper's 0.033 for 1,000 texts."""
    return 1.031 / np.sqrt(size)


def _cliffs_delta(positive: Array, negative: Array) -> dict[str, float]:
    """With Cliff's asymmetric 95% interval, which is Wilson's for a sample of the size that has the same variance."""
    from statsmodels.stats.nonparametric import rank_compare_2indep
    from statsmodels.stats.proportion import proportion_confint

    with np.errstate(divide="ignore", invalid="ignore"):
        ranks = rank_compare_2indep(positive, negative)
    wins = ranks.prob1
    # Groups that do not overlap, or that all tie, show no variance.
    size = wins * (1 - wins) / ranks.var_prob if ranks.var_prob else min(len(positive), len(negative))
    low, high = proportion_confint(wins * size, size, method="wilson")
    return {"cliffs_delta": 2 * wins - 1, "cliffs_delta_low": 2 * low - 1, "cliffs_delta_high": 2 * high - 1}


def _figures(positive: Array, negative: Array) -> dict[str, float]:
    from statsmodels.stats.diagnostic import lilliefors

    groups = {"1": positive, "0": negative}
    figures = {f"mean_{name}": values.mean() for name, values in groups.items()}
    figures |= {f"sd_{name}": values.std(ddof=1) for name, values in groups.items()}
    figures |= {f"frequency_{name}": (values != 0).mean() for name, values in groups.items()}
    freedom = len(positive) + len(negative) - 2
    spread = np.sqrt(sum(((values - values.mean()) ** 2).sum() for values in groups.values()) / freedom)
    varies = np.ptp(np.append(positive, negative)) > 0
    difference = positive.mean() - negative.mean()
    figures |= {
        "hedges_g": difference / spread * (1 - 3 / (4 * freedom - 1)) if spread else np.nan,
        **_cliffs_delta(positive, negative),
        "kruskal_p": stats.kruskal(positive, negative).pvalue if varies else np.nan,
        "tukey_p": stats.tukey_hsd(positive, negative).pvalue[0, 1] if spread else np.nan,
    }
    figures |= {f"lilliefors_{name}": lilliefors(v)[0] if np.ptp(v) else np.nan for name, v in groups.items()}
    return {name: float(value) for name, value in figures.items()}


def _why_dropped(row: dict[str, Any], sizes: tuple[int, int], normality: bool) -> str:
    if min(row["frequency_1"], row["frequency_0"]) < _LEAST_FREQUENCY:
        return "zero in over half the texts of a group"
    for key, test in (("kruskal_p", "Kruskal-Wallis"), ("tukey_p", "Tukey")):
        if not row[key] < _ALPHA:
            return f"no difference by {test}"
    distances = np.array([row["lilliefors_1"], row["lilliefors_0"]]) / [critical_distance(size) for size in sizes]
    # The paper allows one of the groups twice the critical value.
    return "" if not normality or (distances.min() <= 1 and distances.max() <= 2) else "not normal by Lilliefors"


def compare_groups(markers: Array, is_positive: Array, names: Sequence[str], normality: bool = True) -> list[dict]:
    """A row for each marker, the largest effect first. `dropped` is empty for those that are selected."""
    with_words = ~np.isnan(markers).any(axis=1)
    positive, negative = markers[with_words & is_positive], markers[with_words & ~is_positive]
    if min(len(positive), len(negative)) < _FEWEST_IN_A_GROUP:
        raise InputError(f"each of the two groups needs at least {_FEWEST_IN_A_GROUP} authors or texts with words")
    rows: list[dict[str, Any]] = [
        {"marker": name, **_figures(positive[:, column], negative[:, column])}
        for column, name in enumerate(names)
        if name not in _NOT_STYLE
    ]
    tested = [row for row in rows if not np.isnan(row["kruskal_p"])]
    corrected = iter(stats.false_discovery_control([row["kruskal_p"] for row in tested]).tolist() if tested else ())
    for row in rows:
        row["kruskal_p_corrected"] = np.nan if np.isnan(row["kruskal_p"]) else next(corrected)
        row["dropped"] = _why_dropped(row, (len(positive), len(negative)), normality)
    return sorted(rows, key=lambda row: -abs(row["cliffs_delta"]))
