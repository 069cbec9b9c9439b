"""Trains any of the systems from labelled Docs."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..labelling.classifiers import Classifiers
from ..labelling.model import Model
from ..results.sentence_labels import SentenceLabels
from ..schemes import Scheme, clean_label, shipped_scheme
from ..text.language import not_english
from ..training_data.training_set import TrainingSet, labels_in
from ..training_settings import TrainingSettings
from ..voters.trainer import Task
from .cross_validation import fit_classifiers
from .lookup import fit_lookup
from .paper import fit_paper, paper_rules

# In the order in which they are trained.
VOTERS_OF_SYSTEM = {
    "tuned": ("linear", "naive_bayes", "ripper"),
    "encoder": ("linear", "naive_bayes", "ripper", "encoder"),
}
_SHARE_TO_LEARN_A_LANGUAGE = 0.2


def train(corpus: list[SentenceLabels], start: Model, settings: TrainingSettings, mode: str = "auto") -> Model:
    """`start` gives the scheme and the rules. Its classifiers and lookup count only where it is `settings.base`."""
    system = settings.system or (start.system if settings.base else "tuned")
    settings = replace(settings, system=system)
    if settings.base and not (start.system in VOTERS_OF_SYSTEM and system in VOTERS_OF_SYSTEM):
        raise InputError("only the tuned and encoder systems can be a base, or start from one")
    if system == "rules":
        return Model.of_rules(start.scheme, start.rules)
    start, data = _prepared(corpus, start, settings, mode)
    task = Task(data, start.trained_rules, settings)
    if system in VOTERS_OF_SYSTEM:
        inherited = start.classifiers.voters if system == start.system else ()
        voters = list(dict.fromkeys([*VOTERS_OF_SYSTEM[system], *inherited, *settings.voters]))
        # With more BLAS threads the sums depend on the number of cores, and on small arrays they are slower.
        with threadpool_limits(1, "blas"):
            rules, trained_rules, classifiers = (
                start.rules,
                task.rules,
                fit_classifiers(task, voters, start.classifiers),
            )
    else:
        rules = trained_rules = paper_rules(start.rules, system)
        classifiers = fit_paper(task)
    lookup = fit_lookup(data, settings.min_documents, start.lookup)
    english_only = start.english_only and not_english(data.words).mean() < _SHARE_TO_LEARN_A_LANGUAGE
    return Model(system, start.scheme, rules, trained_rules, classifiers, lookup, bool(english_only))


def train_lookup(corpus: list[SentenceLabels], start: Model, settings: TrainingSettings, mode: str) -> Model:
    start, data = _prepared(corpus, start, settings, mode)
    lookup = fit_lookup(data, settings.min_documents, start.lookup)
    return Model("rules", start.scheme, start.rules, start.rules, lookup=lookup)


def _prepared(
    corpus: list[SentenceLabels], start: Model, settings: TrainingSettings, mode: str
) -> tuple[Model, TrainingSet]:
    """What training builds on, and the corpus with a column for each label that the new model will have."""
    found, rules, scheme = labels_in(corpus), start.rules, start.scheme
    listed: tuple[str, ...] = ()
    if settings.codebook:
        scheme = Scheme.read(Path(settings.codebook))
        listed = scheme.names
        if others := found.union(rules.labels).difference(listed):
            raise InputError(f"{len(others)} label(s) of the corpus or the rules are not in {settings.codebook}")
    elif not settings.base and found.isdisjoint(shipped_scheme().names):
        rules = rules.only(lambda rule: rule.label not in shipped_scheme().names)
    if not settings.base:
        start = Model.of_rules(scheme, rules)
        start.scheme = scheme  # Whole, with the labels that have no rules.

    # The voters that carry on from a base need its labels first.
    labels = tuple(dict.fromkeys([*start.classifiers.labels, *rules.labels, *listed, *sorted(found)]))
    data = TrainingSet.of(corpus, labels, mode)
    _leave_unused_labels(data, corpus, found, start.classifiers)
    return start, data


def _leave_unused_labels(data: TrainingSet, corpus: list[SentenceLabels], found: set[str], base: Classifiers) -> None:
    """A base's label that the corpus never gives, nor says that it covers, is unknown there rather than absent."""
    used = found.union(map(clean_label, (label for one in corpus for label in one.annotation.covers or ())))
    unused = [column for column, label in enumerate(base.labels) if label not in used]
    data.targets[np.ix_(~data.predicted, unused)] = np.nan
