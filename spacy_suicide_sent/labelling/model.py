"""A model: a label scheme, and the rules, classifiers and lookup that vote on its labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..rules.rule_set import RuleHits, RuleSet
from ..schemes import Scheme
from ..text.language import not_english
from ..text.words import Words
from .classifiers import Classifiers
from .lookup import Lookup
from .votes import ClassifierVotes, RuleVote, RuleVotes, Votes


@dataclass
class Model:
    """`rules` vote. `trained_rules`, whose hits the classifiers read, differ once a user changes `rules`.

    A model is `english_only` unless it learned from another language. `checksum` is that of the files that it was
    read from, if any. `shipped_base` names the shipped model that it is a copy of, or descends from.
    """

    system: str
    scheme: Scheme
    rules: RuleSet
    trained_rules: RuleSet
    classifiers: Classifiers = field(default_factory=Classifiers)
    lookup: Lookup | None = None
    english_only: bool = True
    checksum: str = ""
    shipped_base: str | None = None

    def __post_init__(self) -> None:
        stages = self.rules, self.classifiers, self.lookup
        self.scheme = self.scheme.with_labels(label for stage in stages if stage for label in stage.labels)

    @classmethod
    def of_rules(cls, scheme: Scheme, rules: RuleSet) -> "Model":
        return cls("rules", scheme, rules, rules)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.scheme.names

    def configured(self, settings: Mapping[str, Any]) -> "Model":
        """With each voter under a component's settings."""
        if not any(settings.values()):
            return self
        voters = {name: voter.configured(settings) for name, voter in self.classifiers.voters.items()}
        return replace(self, classifiers=replace(self.classifiers, voters=voters))

    def warm_up(self) -> None:
        """Raises now for a bad rule or a missing base model, which otherwise show only when first needed."""
        self.rules.compile()
        for voter in self.classifiers.voters.values():
            voter.warm_up()

    def other_language(self, words: Words) -> Array:
        """Which sentences it cannot read."""
        return not_english(words) if self.english_only else np.zeros(len(words), bool)

    def rule_votes(self, words: Words, hits: RuleHits) -> RuleVotes:
        rules, fingerprints = self.rules.rules, self.rules.fingerprints
        offsets = words.offsets(hits.start, hits.end).tolist()
        votes = [
            RuleVote(sentence, rules[rule].label, rules[rule].id, fingerprints[rule], matched)
            for sentence, rule, matched in zip(hits.sentence.tolist(), hits.rule.tolist(), offsets, strict=True)
        ]
        return RuleVotes(self.rules.labels, votes)

    def classifier_votes(self, words: Words, threshold: float | None, hits: RuleHits | None = None) -> ClassifierVotes:
        """`hits` are those of `rules`, where the caller has them."""
        if hits is None or self.trained_rules is not self.rules:
            hits = self.trained_rules.find(words)
        return self.classifiers.vote(words, hits, threshold)

    def vote(self, words: Words, threshold: float | None = None) -> Votes:
        hits = self.rules.find(words)
        return Votes(
            self.rule_votes(words, hits),
            self.classifier_votes(words, threshold, hits),
            self.lookup.vote(words) if self.lookup else None,
        )
