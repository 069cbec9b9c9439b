"""Sentences for a paper's methods, about the statistics behind a table of `shares` or `compare`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spacy_suicide_sent.errors import InputError

from ..formats.base import Fields
from ..formats.columns import cell_number, cell_text

_REFERENCES = {
    "Wilson 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association, 22, 209-212.",
    "Korn and Graubard 1998": "Korn, E. L., & Graubard, B. I. (1998). Confidence intervals for proportions with small "
    "expected number of positive counts estimated from survey data. Survey Methodology, 24, 193-201.",
    "Angelopoulos et al. 2023": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I., & Zrnic, T. (2023). "
    "Prediction-powered inference. Science, 382, 669-674.",
    "Zou and Donner 2008": "Zou, G. Y., & Donner, A. (2008). Construction of confidence limits about effect measures: "
    "a general approach. Statistics in Medicine, 27, 1693-1702.",
    "MacKinnon et al. 2023": "MacKinnon, J. G., Nielsen, M. Ø., & Webb, M. D. (2023). Fast and reliable jackknife and "
    "bootstrap methods for cluster-robust inference. Journal of Applied Econometrics, 38, 671-694.",
    "Egami et al. 2023": "Egami, N., Hinck, M., Stewart, B. M., & Wei, H. (2023). Using imperfect surrogates for "
    "downstream inference. Advances in Neural Information Processing Systems, 36.",
    "Satterthwaite 1946": "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance "
    "components. Biometrics Bulletin, 2, 110-114.",
    "Simes 1986": "Simes, R. J. (1986). An improved Bonferroni procedure for multiple tests of significance. "
    "Biometrika, 73, 751-754.",
    "Benjamini and Hochberg 1995": "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate. "
    "Journal of the Royal Statistical Society B, 57, 289-300.",
}


class Description(NamedTuple):
    sentences: list[str]
    references: list[str]


def cited_in(sentences: Sequence[str], others: Mapping[str, str] | None = None) -> list[str]:
    """The references that these sentences cite, among those for statistics and any `others`."""
    known = {**_REFERENCES, **(others or {})}
    return [reference for citation, reference in known.items() if any(citation in one for one in sentences)]


def _values(rows: Sequence[Fields], column: str) -> list[str]:
    return [value for value in dict.fromkeys(cell_text(row.get(column)).strip() for row in rows) if value]


def is_corrected(rows: Sequence[Fields]) -> bool:
    return any(map(cell_number, _values(rows, "validated_documents")))


def _about_shares(rows: Sequence[Fields]) -> list[str]:
    clusters = next(iter(_values(rows, "clustered_by")), "document")
    intervals = (
        f"95% Wilson intervals (Wilson 1927) on the effective sample size, allowing for clustering by {clusters} "
        "(Korn and Graubard 1998)"
    )
    if not is_corrected(rows):
        return [f"Shares are given with {intervals}; they are not corrected for errors in the labels."]
    return [
        "Shares were corrected for the model's errors with the labelled sample, by prediction-powered inference "
        "(Angelopoulos et al. 2023).",
        f"Their intervals combine (Zou and Donner 2008) those of the predicted share and of the two error rates, "
        f"which are {intervals}.",
    ]


def _about_comparison(rows: Sequence[Fields]) -> list[str]:
    first, kinds = rows[0], _values(rows, "kind")
    measured = {"label": "share of sentences with each label", "marker": "value of each style marker"}
    what = " and its ".join(measured[kind] for kind in kinds if kind in measured)
    adjustments = [names.replace(", ", " and ") for names in _values(rows, "adjusted_for")]
    adjusted = adjustments[0] if adjustments else ""
    if len({cell_text(row.get("adjusted_for")) for row in rows}) > 1:
        adjusted = f"{max(adjustments, key=len)} where a measure allowed it"
    is_within = cell_text(first.get("within_authors")).lower() in ("true", "1")
    clusters = next(iter(_values(rows, "clustered_by")), "document")
    sentences = [
        f"Each document's {what} was regressed on {first['by']} by least squares, weighted by the document's length"
        + (" (less for prolific authors)" if _values(rows, "clustered_by") else "")
        + (", with a fixed effect for each author" if is_within else "")
        + (f", adjusting for {adjusted}." if adjusted else "."),
        f"Standard errors come from the jackknife over {clusters} clusters (MacKinnon et al. 2023), or from the pooled "
        "variance where that was larger, with approximate degrees of freedom (Satterthwaite 1946).",
    ]
    if is_corrected(rows):
        sentences.append(
            "The labels were corrected for the model's errors with the labelled sample (Egami et al. 2023)."
        )
    elif "label" in kinds:
        sentences.append("The comparisons are not corrected for errors in the labels.")
    if len(_values(rows, "group")) > 1:
        sentences.append("Each group was tested against the others, and these tests were combined (Simes 1986).")
    if (count := len(_values([row for row in rows if cell_text(row.get("low"))], "measure"))) > 1:
        sentences.append(
            f"The false discovery rate was controlled over {count} measures (Benjamini and Hochberg 1995)."
        )
    return sentences


def describe(rows: Sequence[Fields]) -> Description:
    if rows and {"measure", "by", "p", "q"} <= rows[0].keys():
        sentences = _about_comparison(rows)
    elif rows and {"label", "sentence_share", "sentence_low"} <= rows[0].keys():
        sentences = _about_shares(rows)
    else:
        raise InputError("this is not a table that shares or compare wrote")
    return Description(sentences, cited_in(sentences))
