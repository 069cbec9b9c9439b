"""A model: rules, classifiers and lookup."""

from dataclasses import dataclass, field, replace

from ..arrays import Array
from ..rules.rule_set import RuleSet
from ..text.words import Words
from .classifiers import Classifiers
from .lookup import Lookup
from .votes import ClassifierVotes, RuleHit, Votes


@dataclass
class Model:
    """`rules` vote. `trained_rules`, whose hits the linear voter reads, differ once a user changes `rules`."""

    system: str
    rules: RuleSet
    trained_rules: RuleSet
    classifiers: Classifiers = field(default_factory=Classifiers)
    lookup: Lookup | None = None

    @classmethod
    def of_rules(cls, rules: RuleSet) -> "Model":
        return cls("rules", rules, rules)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({*self.rules.labels, *self.classifiers.labels}))

    def with_encoder_base(self, folder: str | None) -> "Model":
        if not (folder and self.classifiers.encoder):
            return self
        encoder = replace(self.classifiers.encoder, base_folder=folder)
        return replace(self, classifiers=replace(self.classifiers, encoder=encoder))

    def rule_hits(self, words: Words, hits: Array) -> list[RuleHit]:
        rules, fingerprints = self.rules.rules, self.rules.fingerprints
        offsets = words.offsets(hits[:, 2], hits[:, 3]).tolist()
        return [
            (sentence, rules[rule].label, rules[rule].id, fingerprints[rule], matched)
            for sentence, rule, matched in zip(hits[:, 0].tolist(), hits[:, 1].tolist(), offsets, strict=True)
        ]

    def classifier_votes(self, words: Words, threshold: float | None, hits: Array | None = None) -> ClassifierVotes:
        """`hits` are those of `rules`, where the caller has them."""
        if hits is None or self.trained_rules is not self.rules:
            hits = self.trained_rules.find(words)
        return self.classifiers.vote(words, hits, threshold)

    def vote(self, words: Words, threshold: float | None = None) -> Votes:
        hits = self.rules.find(words)
        return Votes(
            self.rules.labels,
            self.rule_hits(words, hits),
            self.classifier_votes(words, threshold, hits),
            self.lookup.vote(words) if self.lookup else None,
        )
