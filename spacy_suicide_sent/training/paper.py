"""The three systems of Sohn et al. (2012), which route each label to fixed voters."""

import numpy as np
from tqdm import tqdm

from ..labelling.classifiers import Classifiers, Union
from ..rules.files import Rule
from ..rules.rule_set import RuleSet
from ..training_data.training_set import TrainingSet
from ..training_data.vocabulary import Vocabulary, on_shared_ngrams
from ..training_settings import TrainingSettings
from ..voters.naive_bayes_trainer import fit_naive_bayes
from ..voters.ripper_trainer import RULE_SETS, fit_ripper

_PRACTICAL = {"instructions", "information"}
_NAIVE_BAYES = _PRACTICAL | {"blame", "guilt", "hopelessness", "thankfulness"}
_RIPPER = {"love", "thankfulness"}


def paper_rules(rules: RuleSet, system: str | None) -> RuleSet:
    def is_used(rule: Rule) -> bool:
        if system == "paper-1":
            return rule.obvious and rule.label not in _NAIVE_BAYES | _RIPPER
        return rule.label not in _PRACTICAL

    return rules.only(is_used)


def fit_paper(data: TrainingSet, rules: RuleSet, settings: TrainingSettings) -> Classifiers:
    """A label of the user's own, which has no rules, goes to Naive Bayes."""
    own = set(data.labels).difference(rules.labels)
    by_bayes = (_PRACTICAL if settings.system == "paper-2" else _NAIVE_BAYES) | own
    by_ripper = set() if settings.system == "paper-2" else _RIPPER
    bayes_columns = np.isin(data.labels, list(by_bayes)).nonzero()[0].tolist()
    ripper_columns = np.isin(data.labels, list(by_ripper)).nonzero()[0].tolist()

    vocabulary, gold = Vocabulary.of(data, settings.min_documents), data.firm
    naive_bayes = fit_naive_bayes(vocabulary, gold, bayes_columns) if bayes_columns else None
    with tqdm(desc="Training", total=RULE_SETS * len(ripper_columns), disable=not settings.progress) as bar:
        ripper = fit_ripper(vocabulary, gold, ripper_columns, settings.seed, bar.update) if ripper_columns else None

    routes = {"naive_bayes": by_bayes, "ripper": by_ripper}
    unions = {
        label: Union(voters={voter: [1.0, 0.0] for voter, labels in routes.items() if label in labels})
        for label in data.labels
    }
    # So that a separate rules component, which has them all, is overruled in the same way.
    unused = set(rules.fingerprints).difference(paper_rules(rules, settings.system).fingerprints)
    classifiers = Classifiers(unions, dict.fromkeys(sorted(unused), 0.0), naive_bayes=naive_bayes, ripper=ripper)
    return on_shared_ngrams(classifiers, vocabulary)
