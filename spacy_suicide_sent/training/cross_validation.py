"""The `tuned` and `encoder` systems: every voter is tried on held-out documents, label by label."""

from dataclasses import replace

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..labelling.classifiers import Classifiers, Union
from ..labelling.votes import UNTRIED_RULE_SCORE
from ..rules.rule_set import RuleSet
from ..training_data.training_set import TrainingSet
from ..training_data.vocabulary import Vocabulary, on_shared_ngrams
from ..training_settings import TrainingSettings
from ..voters.encoder import Encoder
from ..voters.encoder_trainer import fit_encoder
from ..voters.linear import Linear
from ..voters.linear_trainer import LinearProblem
from ..voters.naive_bayes_trainer import fit_naive_bayes
from ..voters.ripper import Ripper
from ..voters.ripper_trainer import RULE_SETS, fit_ripper
from . import adapting
from .unions import USUAL_THRESHOLD, best_share, tune_union

FEWEST_EXAMPLES = 12
FEWEST_TO_RETUNE_A_BASE = 40
_RULE_PRIOR_HITS = 3
_ENCODER_HELD_OUT = 5000


class TunedTrainer:
    def __init__(self, data: TrainingSet, rules: RuleSet, settings: TrainingSettings, base: Classifiers | None) -> None:
        self._data, self._rules, self._settings, self._base = data, rules, settings, base
        self._gold = data.firm
        self._hits = rules.find(data.words)
        self._rule_labels = np.array([data.labels.index(rule.label) for rule in rules.rules], np.int64)
        self._vocabulary = Vocabulary.of(data, settings.min_documents)

        self._base_linear, offset = None, None
        if base and base.linear:
            self._base_linear = base.ngrams, adapting.widened_linear(base.linear, len(data.labels))
            offset = adapting.base_logits(*self._base_linear, data, self._hits)
        self._problem = LinearProblem(
            data,
            self._vocabulary,
            self._hits,
            self._rule_labels,
            settings.min_documents,
            offset,
            len(base.labels) if base else 0,
        )

        self._with_encoder = settings.system == "encoder"
        # Fine-tuning is too slow to repeat, so with an encoder only the first of more folds is held out.
        many = max(5, int(data.weights[~data.taught].sum() // _ENCODER_HELD_OUT))
        count = many if self._with_encoder else settings.folds
        self._fold = data.folds(count, settings.seed)
        self._held_folds = range(self._fold.max() + 1)[: 1 if self._with_encoder else None]
        self._judged = np.isin(self._fold, self._held_folds)

        examples = (self._gold[self._judged] == 1).sum(axis=0)
        known = [label in base.unions if base else False for label in data.labels]
        self._tunable = (examples >= np.where(known, FEWEST_TO_RETUNE_A_BASE, FEWEST_EXAMPLES)).nonzero()[0].tolist()

    def fit(self) -> Classifiers:
        data, settings = self._data, self._settings
        logits: dict[str, Array] = {}
        encoder = self._encoder(logits) if self._with_encoder else None
        tried = [c for c in self._tunable if {data.labels[c], "all"}.intersection(settings.ripper)]
        steps = len(self._held_folds) + 1 + RULE_SETS * len(tried)
        with tqdm(desc="Training", total=steps, disable=not settings.progress) as bar:
            logits["linear"], logits["naive_bayes"] = self._unknown(), self._unknown()
            for fold in self._held_folds if self._tunable else ():
                self._cross_validate(self._fold == fold, logits)
                bar.update()
            if encoder:
                encoder.linear_share = self._linear_share(logits)
                logits["encoder"] = encoder.blended(logits["encoder"], logits["linear"])
            ripper = self._ripper(tried, logits, bar) if tried else None
            unions, rule_scores = self._unions(logits)
            ngrams, linear = self._linear()
            bar.update(steps - bar.n)
        by_bayes = [column for column, union in enumerate(unions.values()) if "naive_bayes" in union.voters]
        naive_bayes = fit_naive_bayes(self._vocabulary, self._gold, by_bayes) if by_bayes else None
        classifiers = Classifiers(unions, rule_scores, ngrams, linear, naive_bayes, ripper, encoder)
        return on_shared_ngrams(classifiers, self._vocabulary)

    def _unknown(self) -> Array:
        return np.full(self._gold.shape, np.nan)

    def _without(self, held: Array) -> Array:
        return np.where(held[:, None], np.nan, self._gold)

    def _cross_validate(self, held: Array, logits: dict[str, Array]) -> None:
        logits["linear"][held] = self._problem.logits(self._problem.fit(~held), held)
        bayes = fit_naive_bayes(self._vocabulary, self._without(held), self._tunable)
        scored, _ = bayes.logits(self._vocabulary.features_among(bayes.rows))
        logits["naive_bayes"][np.ix_(held, self._tunable)] = scored[held]

    def _ripper(self, columns: list[int], logits: dict[str, Array], bar: tqdm) -> Ripper:
        """Fitted once, rather than in every fold, and judged on the one fold that it did not see."""
        held = self._fold == 0
        ripper = fit_ripper(self._vocabulary, self._without(held), columns, self._settings.seed, bar.update)
        logits["ripper"] = self._unknown()
        fired = ripper.fired(self._vocabulary.features_among(ripper.rows))
        logits["ripper"][np.ix_(held, columns)] = ripper.logits(fired)[held]
        return ripper

    def _encoder(self, logits: dict[str, Array]) -> Encoder:
        start = self._base.encoder if self._base else None
        start = start and adapting.widened_encoder(start, len(self._data.labels))
        logits["encoder"] = self._unknown()
        encoder, logits["encoder"][self._judged] = fit_encoder(self._data, self._judged, self._settings, start)
        return encoder

    def _linear_share(self, logits: dict[str, Array]) -> float:
        known = ~np.isnan(self._gold + logits["encoder"] + logits["linear"])
        weights = np.broadcast_to(self._data.weights[:, None], known.shape)[known]
        return best_share(logits["encoder"][known], logits["linear"][known], self._gold[known], weights)

    def _linear(self) -> tuple[Array, Linear]:
        fitted = self._problem.voter(self._problem.fit(np.ones(len(self._gold), bool)))
        if self._base_linear:
            return adapting.corrected(self._base_linear, fitted, self._problem.own_words())
        return fitted

    def _rule_precisions(self) -> tuple[Array, Array]:
        """Each rule's smoothed precision, and each sentence's best rule score as if it had been held out."""
        sentence, rule = self._hits[:, 0], self._hits[:, 1]
        label = self._rule_labels[rule]
        known = ~np.isnan(self._gold[sentence, label])
        right = self._gold[sentence, label] == 1
        rights = np.bincount(rule, right, len(self._rules)) + UNTRIED_RULE_SCORE * _RULE_PRIOR_HITS
        tries = np.bincount(rule, known, len(self._rules)) + _RULE_PRIOR_HITS
        scores = np.zeros(self._gold.shape)
        np.maximum.at(scores, (sentence, label), (rights[rule] - right) / (tries[rule] - known))
        return rights / tries, scores

    def _unions(self, logits: dict[str, Array]) -> tuple[dict[str, Union], dict[str, float]]:
        precisions, rule_votes = self._rule_precisions()
        base, unions = self._base, {}
        rule_scores = dict(base.rule_scores) if base else {}
        for column, label in enumerate(self._data.labels):
            inherited = base.unions.get(label) if base else None
            if column not in self._tunable:
                unions[label] = self._untuned(column, inherited)
                continue
            rows = self._judged & ~np.isnan(self._gold[:, column])
            tried = {voter: values[rows, column] for voter, values in logits.items()}
            tried = {voter: values for voter, values in tried.items() if not np.isnan(values).all()}
            unions[label], with_rules = tune_union(
                tried, rule_votes[rows, column], self._gold[rows, column], self._data.weights[rows], inherited
            )
            for rule in (self._rule_labels == column).nonzero()[0]:
                rule_scores[self._rules.fingerprints[rule]] = round(float(precisions[rule]), 4) * with_rules
        return unions, rule_scores

    def _untuned(self, column: int, inherited: Union | None) -> Union:
        """Too few held-out examples: keep the base's union, or else fall back on the rules where there are any."""
        lead = "encoder" if self._with_encoder else "linear"
        if inherited:
            voters = {voter: line for voter, line in inherited.voters.items() if voter in (lead, "linear")}
            return replace(inherited, voters=voters or {lead: [1.0, 0.0]})
        examples = (self._data.targets[:, column] >= 0.5).sum()
        if column in self._rule_labels:
            return Union(USUAL_THRESHOLD, {lead: [1.0, 0.0]} if examples >= 3 * FEWEST_EXAMPLES else {})
        return Union(USUAL_THRESHOLD, {lead: [1.0, 0.0]})
