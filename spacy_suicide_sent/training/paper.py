"""The three systems of Sohn et al. (2012), which route each label to fixed voters."""

from ..labelling.classifiers import Calibration, Classifiers, VoterUnion
from ..rules.files import Rule
from ..rules.rule_set import RuleSet
from ..voters.base import voter_kind
from ..voters.trainer import Task

_PRACTICAL = {"instructions", "information"}
_NAIVE_BAYES = _PRACTICAL | {"blame", "guilt", "hopelessness", "thankfulness"}
_RIPPER = {"love", "thankfulness"}


def paper_rules(rules: RuleSet, system: str | None) -> RuleSet:
    def is_used(rule: Rule) -> bool:
        if system == "paper-1":
            return rule.obvious and rule.label not in _NAIVE_BAYES | _RIPPER
        return rule.label not in _PRACTICAL

    return rules.only(is_used)


def fit_paper(task: Task) -> Classifiers:
    """A label of the user's own, which has no rules, goes to Naive Bayes."""
    labels, system = task.data.labels, task.settings.system
    own = set(labels).difference(task.rules.labels)
    routes = (
        {"naive_bayes": _PRACTICAL | own}
        if system == "paper-2"
        else {"naive_bayes": _NAIVE_BAYES | own, "ripper": _RIPPER}
    )
    voters = {
        name: voter_kind(name).trainer()(task).fit(task.every_row, routed)
        for name, route in routes.items()
        if (routed := tuple(label for label in labels if label in route))
    }
    unions = {
        label: VoterUnion(voters={name: Calibration() for name, route in routes.items() if label in route})
        for label in labels
    }
    # So that a separate rules component, which has them all, is overruled in the same way.
    unused = set(task.rules.fingerprints).difference(paper_rules(task.rules, system).fingerprints)
    return Classifiers(unions, voters, dict.fromkeys(sorted(unused), 0.0))
