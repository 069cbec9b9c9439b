"""Trains any of the systems from labelled Docs."""

from dataclasses import replace

from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

from ..errors import InputError
from ..labelling.model import Model
from ..rules.rule_set import RuleSet
from ..training_data.training_set import TrainingSet
from ..training_settings import TrainingSettings
from .cross_validation import TunedTrainer
from .lookup import fit_lookup
from .paper import fit_paper, paper_rules


def train(
    docs: list[Doc], rules: RuleSet, settings: TrainingSettings, base: Model | None = None, sentences: str = "auto"
) -> Model:
    system = settings.system or (base.system if base else "tuned")
    settings = replace(settings, system=system)
    if base and not (base.classifiers.linear and system in ("tuned", "encoder")):
        raise InputError("only the tuned and encoder systems can be a base, or start from one")
    if system == "rules":
        return Model.of_rules(rules)
    inherited = base.classifiers.labels if base else ()
    data = TrainingSet.from_docs(docs, tuple(dict.fromkeys(inherited + rules.labels)), sentences)
    if unknown := set(settings.ripper).difference(data.labels, TrainingSettings.ripper, ["all", "none"]):
        raise InputError(f"RIPPER was asked for labels that the corpus lacks: {', '.join(sorted(unknown))}")
    lookup = fit_lookup(data, settings.min_documents, base.lookup if base else None)

    if system.startswith("paper"):
        used = paper_rules(rules, system)
        return Model(system, used, used, fit_paper(data, rules, settings), lookup)
    trained_rules = base.trained_rules if base else rules
    # With more BLAS threads the sums depend on the number of cores, and on small arrays they are slower.
    with threadpool_limits(1, "blas"):
        classifiers = TunedTrainer(data, trained_rules, settings, base.classifiers if base else None).fit()
    return Model(system, rules, trained_rules, classifiers, lookup)
