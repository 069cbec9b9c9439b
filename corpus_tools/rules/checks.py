"""Tests rules against their own examples, and counts their hits in a corpus."""

from collections.abc import Iterable, Iterator

import numpy as np
from spacy.language import Language

from spacy_suicide_sent.rules.rule_set import RuleSet
from spacy_suicide_sent.text.reading import read_words

from ..annotation.batches import batches
from ..corpus.docs import to_doc
from ..corpus.records import Record
from ..formats.base import Fields


def lacking_tags(rules: RuleSet, nlp: Language) -> list[str]:
    """The ids of the rules that need tags, if the pipeline has no tagger."""
    needing = [rule.id for rule in rules.rules if any("_/" in pattern for pattern in rule.patterns)]
    return [] if nlp("Go.").has_annotation("TAG") else needing


def failed_examples(rules: RuleSet, nlp: Language) -> Iterator[str]:
    """The examples of a rule that lacks its tags are passed over."""

    def fired(text: str) -> list[int]:
        return rules.find(read_words([nlp(text)], "lines")).rule.tolist()

    untried = lacking_tags(rules, nlp)
    for number, rule in enumerate(rules.rules):
        for place, text in enumerate(() if rule.id in untried else rule.examples, 1):
            if number not in fired(text):
                yield f"{rule.id}: does not fire on its example {place}"
        for place, text in enumerate(rule.near_misses, 1):
            for other in (rules.rules[i] for i in fired(text)):
                if other.label == rule.label:
                    yield f"{rule.id}: {other.id} fires on its near miss {place}"


def hit_rows(rules: RuleSet, records: Iterable[Record], nlp: Language, mode: str) -> list[Fields]:
    """Precision is over the hits on sentences whose gold covers the rule's label."""
    hits, judged, right = np.zeros((3, len(rules)), int)
    for batch in batches(records):
        words = read_words(list(nlp.pipe(to_doc(record, nlp) for record in batch)), mode)
        firsts = words.sentences.doc_bounds
        golds = [record.gold for record in batch]
        found = rules.find(words)
        for sentence, rule in zip(found.sentence.tolist(), found.rule.tolist(), strict=True):
            document, label = firsts.searchsorted(sentence, "right") - 1, rules.rules[rule].label
            gold = golds[document][sentence - firsts[document]] if golds[document] else None
            hits[rule] += 1
            if gold is not None and label in (batch[document].covers or [label]):
                judged[rule] += 1
                right[rule] += label in gold
    return [
        {"rule": rule.id, "label": rule.label, "hits": count, "judged": known, "right": correct}
        | {"precision": correct / known if known else None}
        for rule, count, known, correct in zip(rules.rules, hits.tolist(), judged.tolist(), right.tolist(), strict=True)
    ]
