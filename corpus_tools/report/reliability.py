"""How far each label can be trusted: against the corpus's gold, or else by what is known of the model."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from scipy.stats import binomtest

from spacy_suicide_sent.labelling.classifiers import HeldOutScore
from spacy_suicide_sent.labelling.loading import SHIPPED_NAMES, load_model
from spacy_suicide_sent.labelling.model import Model

from ..corpus.records import Record
from ..evaluation.scores import Scores, lacks_sentences_without_labels
from ..evaluation.seen import seen_among
from ..evaluation.tables import score_rows
from ..formats.base import Fields
from .measurements import THRESHOLDS, Measurement, measurement_of, step_of
from .model_runs import ModelRun, ModelRuns
from .notes import CorpusLabels
from .page import counted

FEWEST_FOR_A_FIGURE = 10


@dataclass(frozen=True)
class AgainstGold:
    """`remarks` say what was scored, and what would flatter the model. They name no column, so they may be shared."""

    remarks: list[str]
    rows: list[Fields]


def against_gold(records: list[Record], labels: CorpusLabels) -> AgainstGold:
    def judged(record: Record) -> list[list[str] | None]:
        return [[label for label in given or () if label in labels.judged] for given in record.labels]

    gold = [record for record in records if record.has_gold]
    scores = Scores.of(gold, map(judged, gold))
    remarks = [
        f"These figures are against the gold labels of {counted(scores.sentences, 'sentence')} in "
        f"{counted(len(gold), 'note')}, with 95% intervals by {'author' if scores.clustered_by else 'note'}."
    ]
    if scores.is_weighted:
        remarks.append("Precision, recall and F1 are weighted for how the sample was drawn.")
    if lacks_sentences_without_labels(gold):
        remarks.append("The gold has no sentence without a label. If those were left out, precision is too high.")
    elif any(None in record.gold for record in gold):
        remarks.append("Some notes are only partly labelled. Sentences that were picked by hand are no fair test.")
    return AgainstGold([*remarks, *_on_training_text(gold)], score_rows(scores.summary()))


def _on_training_text(gold: list[Record]) -> Iterator[str]:
    seen = seen_among(gold)
    if seen:
        yield f"The model learned from {len(seen):,} of these notes, so the figures flatter it."
        if len(seen) < len(gold):
            yield "The command evaluate scores the others apart."
    elif seen is not None:
        yield "None of these notes was found in the text that the shipped models learned from."
    own_models = (model for record in gold if record.provenance for model in record.provenance.models if model.system)
    if seen is None or any(own_models):
        yield "If you trained the model on these notes, or wrote its rules from them, the figures flatter it."


@dataclass(frozen=True)
class Rate:
    value: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, right: int, total: int) -> "Rate | None":
        if total < FEWEST_FOR_A_FIGURE:
            return None
        return cls(right / total, *binomtest(right, total).proportion_ci(method="wilson"))


@dataclass(frozen=True)
class LabelReliability:
    """A rate is None where there are too few examples."""

    label: str
    threshold: float | None
    examples: int | None = None
    precision: Rate | None = None
    recall: Rate | None = None


@dataclass(frozen=True)
class Reliability:
    """`source` says what the figures come from, or why there are none."""

    source: str
    rows: list[LabelReliability] = field(default_factory=list)


def expected_reliability(runs: ModelRuns) -> list[Reliability]:
    """One for each model."""
    if len(runs.distinct) > 1:
        return [Reliability("The notes were labelled by different models or settings, so no one set of figures holds.")]
    return [_reliability(run) for way in runs.distinct for run in way]


def _reliability(run: ModelRun) -> Reliability:
    if not run.model:
        return Reliability(f"There are no figures for {run.name}: {run.why_missing}.")
    if run.has_other_rules:
        return Reliability(f"There are no figures for {run.name}, because it was measured with other rules.")
    # A user's folder may bear a shipped model's name.
    if run.name in SHIPPED_NAMES and (measurement := measurement_of(run.name)).checksum == run.model.checksum:
        return _measured(run, measurement)
    if run.model.system == "codebook":
        return Reliability(
            f"There are no figures for {run.name}. It learned from a codebook, and from answers to questions that "
            "were picked for being hard, which are no fair sample."
        )
    if run.chosen_threshold:
        return Reliability(
            f"There are no figures for {run.name} at the threshold of {run.chosen_threshold:g}, because training "
            "measured it only at its own thresholds."
        )
    return _held_out(run, run.model)


def _measured(run: ModelRun, measurement: Measurement) -> Reliability:
    rows = []
    for label, counts in measurement.labels.items():
        step = step_of(run.threshold_of(label) or 0)
        right, wrong = counts.right[step], counts.wrong[step]
        precision, recall = Rate.of(right, right + wrong), Rate.of(right, counts.examples)
        rows.append(LabelReliability(label, THRESHOLDS[step], counts.examples, precision, recall))
    source = (
        f"These figures are for {run.name} on {measurement.sentences:,} sentences of real {measurement.texts} that it "
        "never learned from, with 95% intervals. Their gold labels were given by another model, and not by people."
    )
    return Reliability(source, rows)


def _inherited_scores(model: Model) -> set[HeldOutScore | None]:
    """Where its corpus had too few examples, a model keeps its base's figures, which are not of the user's text."""
    bases = [model.shipped_base] if model.shipped_base else ["default", "fast", "constructs"]
    return {union.held_out for base in bases for union in load_model(base).classifiers.unions.values()}


def _held_out(run: ModelRun, model: Model) -> Reliability:
    inherited, rows = _inherited_scores(model), []
    for label, union in model.classifiers.unions.items():
        if (score := union.held_out) and score not in inherited and score.examples >= FEWEST_FOR_A_FIGURE:
            rates = Rate(score.precision), Rate(score.recall)
            rows.append(LabelReliability(label, union.threshold, score.examples, *rates))
        else:
            rows.append(LabelReliability(label, union.threshold))
    if not any(row.examples for row in rows):
        return Reliability(f"There are no figures for {run.name}, because training measured none of its labels.")
    source = (
        f"These figures are for {run.name} on documents that were held out of its own training corpus. Its thresholds "
        "were chosen on the same documents, so expect a little less, and much less on other kinds of text."
    )
    return Reliability(source, rows)
