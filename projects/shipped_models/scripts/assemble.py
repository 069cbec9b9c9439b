"""Trains the word-based voters, and makes each model of them, with settings chosen on the held-out records."""

from dataclasses import dataclass, replace

import numpy as np
from common import Mixture, Step
from sources import EMOTIONS
from teach_linear import TAUGHT_WEIGHTS
from threadpoolctl import threadpool_limits

from spacy_suicide_sent.arrays import Array, sigmoid, unit_rows
from spacy_suicide_sent.labelling.classifiers import Calibration, Classifiers, VoterUnion
from spacy_suicide_sent.labelling.loading import rules_model
from spacy_suicide_sent.labelling.model import Model
from spacy_suicide_sent.labelling.model_files import write_model
from spacy_suicide_sent.schemes import Scheme, shipped_scheme
from spacy_suicide_sent.training.adequacy import FEWEST_EXAMPLES, held_out_score
from spacy_suicide_sent.training.cross_validation import choose_unions, hold_out
from spacy_suicide_sent.training.lookup import fit_lookup
from spacy_suicide_sent.training.unions import USUAL_THRESHOLD, calibrate
from spacy_suicide_sent.training_settings import TrainingSettings
from spacy_suicide_sent.voters.base import Voter
from spacy_suicide_sent.voters.linear_trainer import LinearTrainer
from spacy_suicide_sent.voters.network import Network
from spacy_suicide_sent.voters.network_trainer import read_vectors
from spacy_suicide_sent.voters.trainer import Task
from spacy_suicide_sent.voters.transformer import TransformerVoter
from spacy_suicide_sent.voters.transformer_trainer import best_linear_share

WEIGHTS = {
    "forum": 1,
    "notes": 1.5,
    "written": 0.8,
    "pairs": 1,
    "contrasts": 1,
    "cssrs": 0.8,
    "damaged": 0.2,
    "goemotions-relabelled": 0.4,
    "empathetic-relabelled": 0.4,
}
# A wish to die is often worded as a hope. Only 1% of the forum's hopeful sentences are also hopeless.
YIELDS_TO = {"hopefulness": "hopelessness", "happiness_peacefulness": "hopelessness"}
HELD_OUT = "held out "
READ_FROM = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2)
F1_GIVEN_FOR_SPEED = 0.003
USUAL_SENTENCES = 500
LABELLED_AMONG_USUAL = 0.25  # The invented notes have far more labels than real text.


def micro_f1(task: Task, logits: Array) -> float:
    """At the best single threshold."""
    known = ~np.isnan(logits + task.data.countable)
    positive, scores = task.data.countable[known], sigmoid(logits[known])
    return max(2 * positive @ (scores >= t) / (positive.sum() + (scores >= t).sum()) for t in np.arange(0.2, 0.7, 0.02))


def second_reader(task: Task, voter: TransformerVoter, rows: Array) -> TransformerVoter:
    """For the task's labels alone, reading as few sentences as costs next to nothing on these held-out rows."""
    columns = [voter.labels.index(label) for label in task.data.labels]
    voter = replace(
        voter, labels=task.data.labels, head_weights=voter.head_weights[columns], head_bias=voter.head_bias[columns]
    )
    own, linear = task.no_logits(), np.where(rows[:, None], task.held_out_logits["linear"], np.nan)
    own[rows] = voter.read(task.data.words, rows.nonzero()[0]).logits[rows]
    voter = replace(voter, linear_share=best_linear_share(task, own))
    f1 = {least: micro_f1(task, replace(voter, read_from=least).blended(own, linear)) for least in (0, *READ_FROM)}
    print(f"{voter.name} alone: {micro_f1(task, own):.3f}. With a linear share of {voter.linear_share}, reading from")
    for least, score in f1.items():
        print(f"  {least}: {score:.3f}, {replace(voter, read_from=least).wanted(linear[rows]).mean():.0%} read")
    voter = replace(voter, read_from=max(least for least in f1 if f1[least] >= f1[0] - F1_GIVEN_FOR_SPEED))
    task.held_out_logits[voter.name] = voter.blended(own, linear)
    return voter


def classifiers_of(task: Task, *voters: Voter) -> Classifiers:
    """A label with few held-out examples takes the calibration of all labels together."""
    leader = voters[-1].name
    logits, targets = task.held_out_logits[leader], task.data.countable
    known = ~np.isnan(logits + targets)
    pooled = calibrate(logits[known], targets[known], np.ones(known.sum()), Calibration())
    rules_only_agree = dict.fromkeys(task.rules.fingerprints, 0.0)
    start = Classifiers(
        {label: VoterUnion(USUAL_THRESHOLD, {leader: pooled}) for label in task.data.labels}, {}, rules_only_agree
    )
    hold_out(task, task.folds, start)
    classifiers = choose_unions(task, {voter.name: voter.trainer() for voter in voters}, start)
    yields_to = {label: rival for label, rival in YIELDS_TO.items() if label in task.data.labels}
    return replace(classifiers, voters={voter.name: voter for voter in voters}, yields_to=yields_to)


def usual_vectors(step: Step, network: Network) -> Array:
    """Of invented sentences, so that the model holds nothing of anyone's."""
    data = Mixture.of({"written": step.gold(step.sources.labelled["written"])}, EMOTIONS).data
    chance = np.where((data.targets == 0).all(axis=1), 1, LABELLED_AMONG_USUAL)
    size = min(USUAL_SENTENCES, len(data))
    rows = np.random.default_rng(0).choice(len(data), size, replace=False, p=chance / chance.sum())
    return unit_rows(read_vectors(network, data.words, rows)[rows]).astype(np.float16)


@dataclass
class WordBased:
    """A scheme's rules, linear voter and lookup, to which a transformer can be added."""

    step: Step
    task: Task
    source: Array
    linear: Voter
    model: Model

    @classmethod
    def trained(cls, step: Step, scheme: Scheme) -> "WordBased":
        def covering(records: list[dict]) -> list[dict]:
            return [record for record in records if scheme.names[0] in record["covers"]]

        sources = {name: step.gold(covering(step.sources.labelled[name]), weight) for name, weight in WEIGHTS.items()}
        sources |= {f"taught {name}": step.taught(name, "network", weight) for name, weight in TAUGHT_WEIGHTS.items()}
        sources |= {HELD_OUT + name: step.gold(covering(records)) for name, records in step.sources.held_out.items()}
        mixture, rules = Mixture.of(sources, list(scheme.names)), rules_model(scheme)
        held = np.char.startswith(mixture.source, HELD_OUT)
        task = Task(mixture.data, rules.rules, TrainingSettings(), [held])

        trainer, logits = LinearTrainer(task), task.no_logits()
        with threadpool_limits(1, "blas"):
            linear = trainer.fit(~held, task.data.labels)
        trainer.judge(linear, held, logits)
        task.held_out_logits[linear.name] = logits
        print(f"{scheme.name}, linear: {micro_f1(task, logits):.3f}")
        lookup = fit_lookup(task.data, task.settings.min_documents)
        return cls(step, task, mixture.source, linear, replace(rules, system="tuned", lookup=lookup))

    def _measure(self, classifiers: Classifiers) -> None:
        """The figures that a report shows are those on real text alone."""
        is_real = np.isin(self.source, [HELD_OUT + "forum", HELD_OUT + "notes"])
        for column, union in enumerate(classifiers.unions.values()):
            targets, logits = self.task.data.countable[is_real, column], self.task.held_out_logits
            scores = [sigmoid(logits[voter][is_real, column] * a + b) for voter, (a, b) in union.voters.items()]
            found = (
                held_out_score(np.where(np.isnan(targets), np.nan, np.max(scores, axis=0)), targets, union.threshold)
                if scores
                else None
            )
            union.held_out = found if found and found.examples >= FEWEST_EXAMPLES else None

    def write(self, name: str, *others: Voter, system: str = "tuned") -> None:
        classifiers = classifiers_of(self.task, self.linear, *others)
        self._measure(classifiers)
        write_model(replace(self.model, system=system, classifiers=classifiers), self.step.work / "models" / name)


def emotion_models(step: Step, network: Network) -> None:
    first = WordBased.trained(step, shipped_scheme("emotions"))
    first.write("fast")
    first.write("default", second_reader(first.task, network, first.task.held_out))
    unseen = first.source == HELD_OUT + "forum"  # Its first stage saw the other held-out records.
    encoder = replace(step.load("encoder"), eight_bit=True)
    first.write("encoder", second_reader(first.task, encoder, unseen), system="encoder")


def constructs_model(step: Step, network: Network) -> None:
    first = WordBased.trained(step, shipped_scheme("constructs"))
    first.write("constructs", second_reader(first.task, network, first.task.held_out).without_layers())


def main(step: Step) -> None:
    network = step.load("network")
    network = replace(network, usual_vectors=usual_vectors(step, network))
    emotion_models(step, network)
    constructs_model(step, network)


if __name__ == "__main__":
    main(Step.from_arguments())
