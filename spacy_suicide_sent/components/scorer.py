"""The scorer behind `nlp.evaluate`, `spacy evaluate` and `spacy train`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import Any

from spacy.tokens import Span
from spacy.training import Example

from ..schemes import clean_label
from ..scoring import Tally
from ..span_groups import EMOTIONS, SENTENCES
from ..text.sentences import find_sentences

# The span group whose scores `spacy evaluate` prints, unless it is given --spans-key.
_PRINTED_BY_DEFAULT = "sc"


def _labels_by_sentence(sentences: list[Span], spans: Iterable[Span]) -> list[set[str]]:
    """By characters, because the spans may belong to a Doc with other tokens."""
    starts = [sentence.start_char for sentence in sentences]
    ends = [sentence.end_char for sentence in sentences]
    labels: list[set[str]] = [set() for _ in sentences]
    for span in spans:
        for number in range(bisect_right(ends, span.start_char), bisect_left(starts, span.end_char)):
            labels[number].add(clean_label(span.label_))
    return labels


def _add_example(tally: Tally, example: Example, spans_key: str) -> None:
    reference = example.reference
    if SENTENCES not in reference.spans:
        reference = reference.copy()
        find_sentences([reference], "auto")
    sentences, gold_spans = list(reference.spans[SENTENCES]), reference.spans[spans_key]
    gold = _labels_by_sentence(sentences, gold_spans)
    predicted = _labels_by_sentence(sentences, example.predicted.spans.get(spans_key, ()))
    unlabelled = set(gold_spans.attrs.get("unlabelled", ()))
    for number in range(len(sentences)):
        if number not in unlabelled:
            tally.add(gold[number], predicted[number], gold_spans.attrs.get("covers"))


def score_examples(examples: Iterable[Example], *, spans_key: str = EMOTIONS, **_settings: Any) -> dict[str, Any]:
    """Each gold sentence is scored on the predictions that overlap it, so boundaries need not agree."""
    tally = Tally()
    default_key_is_free = True
    for example in examples:
        if spans_key in example.reference.spans:
            _add_example(tally, example, spans_key)
        if _PRINTED_BY_DEFAULT in example.predicted.spans:
            default_key_is_free = False

    summary = tally.summary()
    micro = {"p": summary["overall"]["precision"], "r": summary["overall"]["recall"], "f": summary["micro_f1"]}
    per_type = {label: score.to_dict() for label, score in sorted(tally.labels.items())}
    scores = {f"{spans_key}_micro_{name}": value for name, value in micro.items()}
    scores |= {f"{spans_key}_macro_f": summary["macro_f1"], f"{spans_key}_per_type": per_type}
    if not tally.sentences:
        return dict.fromkeys(scores)
    # `spacy evaluate` prints only the keys that spaCy's own components use.
    for key in (spans_key, _PRINTED_BY_DEFAULT) if default_key_is_free else (spans_key,):
        scores |= {f"spans_{key}_{name}": value for name, value in {**micro, "per_type": per_type}.items()}
    return scores
