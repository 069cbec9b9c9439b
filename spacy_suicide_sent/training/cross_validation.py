"""The `tuned` and `encoder` systems: every voter is tried on held-out documents, label by label."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from ..arrays import Array
from ..labelling.classifiers import Calibration, Classifiers, VoterUnion
from ..labelling.votes import UNTRIED_RULE_SCORE
from ..voters.base import voter_kind
from ..voters.trainer import Task, Trainer
from .adequacy import FEWEST_EXAMPLES, FEWEST_TO_RETUNE_A_BASE
from .unions import USUAL_THRESHOLD, choose_union

_RULE_PRIOR_HITS = 3
_MOST_HELD_OUT_ONCE, _FEWEST_PARTS = 5000, 5


def fit_classifiers(task: Task, voters: Sequence[str], base: Classifiers) -> Classifiers:
    """`base` is empty when training starts from nothing."""
    kinds = {name: voter_kind(name).trainer() for name in voters}
    hold_out(task, _folds(task, once=any(kind.is_slow for kind in kinds.values())), base)
    # A voter that cannot carry on from its base stays as it is, if a label that is not tuned again relies on it.
    relied_on = {name for label, union in base.unions.items() if label not in task.tunable for name in union.voters}
    unchanged = {name: base.voters[name] for name, kind in kinds.items() if name in relied_on and not kind.adapts}
    kinds = {name: kind for name, kind in kinds.items() if name not in unchanged}
    trainers = {name: kind(task, base.voters.get(name)) for name, kind in kinds.items()}
    with tqdm(desc="Training", total=2 * len(trainers), disable=not task.settings.progress) as bar:
        for name, trainer in trainers.items():
            task.held_out_logits[name] = trainer.held_out_logits()
            bar.update()
        classifiers = choose_unions(task, kinds, base, unchanged)
        for name, trainer in trainers.items():
            if voter := trainer.final(
                tuple(label for label, union in classifiers.unions.items() if name in union.voters)
            ):
                classifiers.voters[name] = voter
            bar.update()
    classifiers.voters.update(unchanged)
    return classifiers


def _folds(task: Task, once: bool) -> list[Array]:
    data, settings = task.data, task.settings
    if not once:
        return data.folds(settings.folds, settings.seed)
    parts = max(_FEWEST_PARTS, int(data.weights[~data.predicted].sum() // _MOST_HELD_OUT_ONCE))
    return data.folds(parts, settings.seed)[:1]


def hold_out(task: Task, folds: list[Array], base: Classifiers) -> None:
    """Gives the task its folds, and with them the labels that have enough examples to tune."""
    task.folds = folds
    examples = (task.data.countable[task.held_out] == 1).sum(axis=0)
    task.tunable = tuple(
        label
        for label, count in zip(task.data.labels, examples, strict=True)
        if count >= (FEWEST_TO_RETUNE_A_BASE if label in base.unions else FEWEST_EXAMPLES)
    )


class _RuleRecord(NamedTuple):
    """Each rule's smoothed precision, and for each sentence and label the best rule's, as if it had been held out."""

    precision: Array
    held_out_scores: Array

    @classmethod
    def of(cls, task: Task) -> "_RuleRecord":
        hits, targets, rules = task.batch.hits, task.data.countable, len(task.rules)
        cells = hits.sentence, task.columns([rule.label for rule in task.rules.rules])[hits.rule]
        known, right = ~np.isnan(targets[cells]), targets[cells] == 1
        rights = np.bincount(hits.rule, right, rules) + UNTRIED_RULE_SCORE * _RULE_PRIOR_HITS
        tries = np.bincount(hits.rule, known, rules) + _RULE_PRIOR_HITS
        scores = np.zeros(targets.shape)
        np.maximum.at(scores, cells, (rights[hits.rule] - right) / (tries[hits.rule] - known))
        return cls(rights / tries, scores)


def choose_unions(
    task: Task, trainers: Mapping[str, type[Trainer]], base: Classifiers, unchanged: Collection[str] = ()
) -> Classifiers:
    """From the held-out logits of these voters. The result has unions and rule scores, but no voters yet."""
    leader = [name for name, trainer in trainers.items() if trainer.leads][-1]
    data, record = task.data, _RuleRecord.of(task)
    unions, rule_scores = {}, dict(base.rule_scores)
    for column, label in enumerate(data.labels):
        if label not in task.tunable:
            carried_on = [*unchanged, *(name for name, trainer in trainers.items() if trainer.adapts)]
            unions[label] = _untuned(task, label, leader, base.unions.get(label), carried_on)
            continue
        rows = task.held_out & ~np.isnan(data.countable[:, column])
        logits = {name: task.held_out_logits[name][rows, column] for name in (leader, *trainers)}
        tried = {name: values for name, values in logits.items() if not np.isnan(values).all()}
        positive, weights = data.countable[rows, column], data.weights[rows]
        choice = choose_union(tried, record.held_out_scores[rows, column], positive, weights, base.unions.get(label))
        unions[label] = choice.union
        for rule, fingerprint, precision in zip(
            task.rules.rules, task.rules.fingerprints, record.precision, strict=True
        ):
            if rule.label == label:
                rule_scores[fingerprint] = round(float(precision), 4) if choice.with_rules else 0.0
    return Classifiers(unions, rule_scores=rule_scores, yields_to=base.yields_to)


def _untuned(task: Task, label: str, leader: str, inherited: VoterUnion | None, carried_on: list[str]) -> VoterUnion:
    """Too few held-out examples: keep the base's union, or else fall back on the rules where there are any."""
    alone = {leader: Calibration()}
    if inherited:
        kept = {name: line for name, line in inherited.voters.items() if name in carried_on}
        left_to_rules = not inherited.voters and label in task.rules.labels
        voters = kept if kept or left_to_rules else alone
        return VoterUnion(inherited.threshold, voters, inherited.held_out if voters == inherited.voters else None)
    examples = (task.data.targets[:, task.data.labels.index(label)] >= 0.5).sum()
    left_to_rules = label in task.rules.labels and examples < 3 * FEWEST_EXAMPLES
    return VoterUnion(USUAL_THRESHOLD, {} if left_to_rules else alone)
