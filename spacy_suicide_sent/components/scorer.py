"""The scorer behind `nlp.evaluate`, `spacy evaluate` and `spacy train`."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..schemes import clean_label
from ..scoring import Tally
from ..span_groups import EMOTIONS, SENTENCES, overlapping
from ..text.sentences import find_sentences


def score_examples(examples: Iterable[Example], **_settings: Any) -> dict[str, Any]:
    """Each gold sentence is scored on the predictions that overlap it, so boundaries need not agree."""
    tally = Tally()
    for example in examples:
        reference = example.reference
        if EMOTIONS not in reference.spans:
            continue
        if SENTENCES not in reference.spans:
            reference = reference.copy()
            find_sentences([reference], "auto")
        sentences, emotions = reference.spans[SENTENCES], reference.spans[EMOTIONS]
        gold: list[list[str]] = [[] for _ in range(len(sentences))]
        for span in emotions:
            for number in overlapping(sentences, span):
                gold[number].append(clean_label(span.label_))
        unlabelled = set(emotions.attrs.get("unlabelled", ()))
        for number, sentence in enumerate(sentences):
            if number not in unlabelled:
                same = example.predicted.char_span(sentence.start_char, sentence.end_char, alignment_mode="expand")
                tally.add(gold[number], same._.emotions if same else (), emotions.attrs.get("covers"))
    summary = tally.summary()
    scores = {
        "emotions_micro_p": summary["overall"]["precision"],
        "emotions_micro_r": summary["overall"]["recall"],
        "emotions_micro_f": summary["micro_f1"],
        "emotions_macro_f": summary["macro_f1"],
        "emotions_per_type": {label: score.to_dict() for label, score in sorted(tally.labels.items())},
    }
    return scores if tally.sentences else dict.fromkeys(scores)
