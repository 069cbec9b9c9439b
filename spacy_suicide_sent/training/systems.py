"""Trains any of the systems from labelled Docs."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..labelling.loading import SHIPPED_NAMES, load_model
from ..labelling.model import Model
from ..results.sentence_labels import SentenceLabels
from ..rules.rule_set import RuleSet
from ..schemes import Scheme, clean_label, shipped_scheme
from ..text.language import not_english
from ..text.sentences import find_sentences
from ..training_data.training_set import TrainingSet, labels_in
from ..training_settings import TrainingSettings
from ..voters.network import Network
from ..voters.trainer import Task
from .adequacy import warn_of_weak_labels
from .codebook import fit_codebook
from .cross_validation import fit_classifiers, hold_out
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
    if settings.learns_from_codebook:
        return _from_codebook(corpus, start, settings, mode)
    system = settings.system or (start.system if settings.base else "tuned")
    settings = replace(settings, system=system)
    if settings.base and start.system == "codebook":
        raise InputError("a codebook's model cannot be a base; train again with --codebook, which uses any labels too")
    if settings.base and not (start.system in VOTERS_OF_SYSTEM and system in VOTERS_OF_SYSTEM):
        raise InputError("only the tuned and encoder systems can be a base, or start from one")
    if system == "rules":
        if not start.rules:
            raise InputError("there are no rules to make a model of")
        return Model.of_rules(start.scheme, start.rules)
    start, data = _prepared(corpus, start, settings, mode)
    task = Task(data, start.trained_rules, settings)
    if system in VOTERS_OF_SYSTEM:
        inherited = start.classifiers.voters if system == start.system else ()
        voters = list(dict.fromkeys([*VOTERS_OF_SYSTEM[system], *inherited, *settings.voters]))
        # With more BLAS threads the sums depend on the number of cores, and on small arrays they are slower.
        with threadpool_limits(1, "blas"):
            classifiers = fit_classifiers(task, voters, start.classifiers)
        rules, trained_rules = start.rules, start.trained_rules
    else:
        # Nothing is held out, so only the number of examples tells whether there are enough.
        hold_out(task, [task.every_row], start.classifiers)
        classifiers = fit_paper(task)
        rules = trained_rules = paper_rules(start.rules, system)
    warn_of_weak_labels(
        classifiers, data, task.tunable, {*start.classifiers.labels, *rules.labels}, bool(settings.base)
    )
    lookup = fit_lookup(data, settings.min_documents, start.lookup)
    english_only = start.english_only and not_english(data.words).mean() < _SHARE_TO_LEARN_A_LANGUAGE
    scheme = settings.codebook or start.scheme
    base = settings.base if settings.base in SHIPPED_NAMES else start.shipped_base
    return Model(system, scheme, rules, trained_rules, classifiers, lookup, bool(english_only), shipped_base=base)


def _from_codebook(corpus: list[SentenceLabels], start: Model, settings: TrainingSettings, mode: str) -> Model:
    scheme, network = settings.codebook, load_model("default").classifiers.voters[Network.name]
    assert scheme and isinstance(network, Network)
    if not corpus:
        raise InputError("the corpus has no text")
    _refuse_other_labels(start.rules.labels, scheme)
    given = {clean_label(span.label_) for document in corpus if document for span in document.group}
    if given and given.isdisjoint(scheme.names):  # Labels of another scheme say nothing of this one.
        find_sentences([document.doc for document in corpus], mode)
        for document in filter(None, corpus):
            every_sentence = range(len(document.by_sentence()))
            document.write([], replace(document.annotation, unlabelled=every_sentence, covers=None))
    _refuse_other_labels(labels_in(corpus), scheme)
    data = TrainingSet.of(corpus, scheme.names, mode)
    _leave_unused_labels(data, corpus, scheme.names)
    with threadpool_limits(1, "blas"):
        classifiers = fit_codebook(network, scheme, data, settings)
    warn_of_weak_labels(classifiers, data, [label for label, union in classifiers.unions.items() if union.held_out])
    return Model("codebook", scheme, start.rules, RuleSet([]), classifiers)


def train_lookup(corpus: list[SentenceLabels], start: Model, settings: TrainingSettings, mode: str) -> Model:
    start, data = _prepared(corpus, start, settings, mode)
    lookup = fit_lookup(data, settings.min_documents, start.lookup)
    return Model("rules", settings.codebook or start.scheme, start.rules, start.rules, lookup=lookup)


def _refuse_other_labels(labels: Iterable[str], codebook: Scheme) -> None:
    if others := sorted(set(labels).difference(codebook.names)):
        raise InputError(f"the codebook lacks these labels of the corpus or the rules: {', '.join(others)}")


def _prepared(
    corpus: list[SentenceLabels], start: Model, settings: TrainingSettings, mode: str
) -> tuple[Model, TrainingSet]:
    """What training builds on, and the corpus with a column for each label that the new model will have."""
    if not (corpus := [document for document in corpus if document]):
        raise InputError("the corpus has no labelled sentence")
    if not (found := labels_in(corpus)):
        raise InputError("no sentence in the corpus has a label")
    rules, listed = start.rules, settings.codebook.names if settings.codebook else ()
    if settings.codebook:
        _refuse_other_labels(found.union(rules.labels), settings.codebook)
    elif not settings.base and found.isdisjoint(shipped_scheme().names):
        rules = rules.only(lambda rule: rule.label not in shipped_scheme().names)
    if not settings.base:
        start = Model.of_rules(start.scheme, rules)

    # The voters that carry on from a base need its labels first.
    labels = tuple(dict.fromkeys([*start.classifiers.labels, *rules.labels, *listed, *sorted(found)]))
    data = TrainingSet.of(corpus, labels, mode)
    _leave_unused_labels(data, corpus, start.classifiers.labels)
    return start, data


def _leave_unused_labels(data: TrainingSet, corpus: list[SentenceLabels], known_before: Iterable[str]) -> None:
    """Such a label that the corpus never gives, covers or answers for is unknown there rather than absent."""
    used = labels_in(corpus)
    for annotation in (document.annotation for document in corpus):
        used.update(map(clean_label, annotation.covers or ()), (label for _, label, _ in annotation.answers))
    unused = np.isin(data.labels, [label for label in known_before if label not in used])
    data.targets[np.ix_(~data.predicted, unused)] = np.nan
