"""Scores systems against gold labels: on all of them, by group, and on the text that no model learned from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.schemes import Scheme

from ..annotation.settings import BETWEEN_NAMES
from ..corpus.records import Record
from ..formats.base import Fields
from ..statistics.clusters import cluster_column, refuse_few_clusters
from ..statistics.columns import Column
from ..statistics.labelled_sample import labels_looked_for
from .alignment import predictions_for
from .repeats import Repeats
from .scores import Scores, lacks_sentences_without_labels, paired_difference
from .seen import seen_among

Warn = Callable[[str], object]
MOST_GROUPS = 100


@dataclass(frozen=True)
class Group:
    """`values` are by column, and `members` are the numbers of its gold records."""

    values: dict[str, str]
    members: list[int]


@dataclass(frozen=True)
class Validation:
    """`seen` holds, for each system, the numbers of the gold records that it learned from, if that is known."""

    systems: dict[str, Scores]
    seen: dict[str, set[int] | None]
    groups: list[Group] = field(default_factory=list)

    def _unseen(self, members: Iterable[int]) -> list[int]:
        """By any of the systems, so that all are scored on the same documents."""
        return sorted(set(members).difference(*filter(None, self.seen.values())))

    def _summary(self, name: str, members: Sequence[int], seed: int) -> Fields:
        scores, seen = self.systems[name], self.seen[name]
        summary = scores.part(members).summary(seed)
        summary["seen_documents"] = None if seen is None else scores.part(seen.intersection(members)).documents
        if any(self.seen.values()):
            unseen = self._unseen(members)
            summary["unseen"] = scores.part(unseen).summary(seed) if unseen else None
        return summary

    def summaries(self, seed: int) -> dict[str, Fields]:
        """What `--json` prints for each system."""
        summaries = {}
        for name, scores in self.systems.items():
            summaries[name] = self._summary(name, range(len(scores.records)), seed)
            if self.groups:
                groups = [{"group": one.values} | self._summary(name, one.members, seed) for one in self.groups]
                summaries[name]["groups"] = groups
        return summaries

    def differences(self, seed: int) -> dict[str, Fields]:
        """Between each later system and the first."""
        (_, first), *others = self.systems.items()
        unseen = self._unseen(range(len(first.records))) if any(self.seen.values()) else []
        differences = {}
        for name, scores in others:
            differences[name] = asdict(paired_difference(first, scores, seed))
            if unseen:
                differences[name]["unseen"] = asdict(paired_difference(first.part(unseen), scores.part(unseen), seed))
        return differences


def _with_details(record: Record, predictions: Sequence[Record], columns: Sequence[str | None]) -> Record:
    """A blind sample lacks the corpus's other columns, so these and the author are taken from its predictions."""
    copies, details = [record, *predictions], {}
    author = next(filter(None, (cluster_column(one, None) for one in copies)), None)
    for column in filter(None, [*columns, author]):
        holder = next((one for one in copies if one.key_of(column)), None)
        if holder is None:
            advice = "give the corpus's predictions as well, or draw the sample with --keep"
            raise InputError(f'{record.place}: no field or column named "{column}"; {advice}')
        if holder is not record:
            details[column] = holder.value(column)
    return replace(record, fields=record.fields | details) if details else record


def _labels_scored(predictions: Iterable[Record]) -> list[str]:
    return sorted({label for record in predictions for sentence in record.sentences[:1] for label in sentence.scores})


def _covering_its_schemes(gold: list[Record], predictions: list[Record]) -> list[Record]:
    """Predictions in a second scheme, which nobody labelled, are not wrong."""
    given = {label for record in gold for labels in record.gold for label in labels or ()}
    has_several = BETWEEN_NAMES in str(predictions[0].fields.get("model"))
    if not (has_several and (wanted := labels_looked_for(_labels_scored(predictions), given))):
        return gold
    return [replace(record, fields=record.fields | {"covers": record.covers or wanted}) for record in gold]


def _groups(gold: list[Record], by: Sequence[str]) -> list[Group]:
    places = [record.place for record in gold]
    columns = {name: Column(name, [record.value(name) for record in gold], places).groups for name in by}
    members = defaultdict(list)
    for number, key in enumerate(zip(*(column.numbers for column in columns.values()), strict=True)):
        members[key].append(number)
    if len(members) > MOST_GROUPS:
        raise InputError(f"--by makes {len(members):,} groups, and the limit is {MOST_GROUPS}; use broader ones")
    return [
        Group({name: column.names[column.numbers[numbers[0]]] for name, column in columns.items()}, numbers)
        for _, numbers in sorted(members.items())
    ]


def _places_by_label(gold: list[Record]) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for record in gold:
        for number, labels in enumerate(record.gold, 1):
            for label in labels or ():
                places.setdefault(label, []).append(f"{record.place}, sentence {number}")
    return places


def _settle_unknown_labels(
    gold: list[Record], systems: Iterable[Scores], scheme: Scheme, scored: set[str]
) -> Iterator[str]:
    """Warns of gold labels that no system knows. One that occurs once may be a note's words, so it gets a number."""
    tallies = [record.tally for scores in systems for record in scores.records]
    known = scored.union(scheme.names)
    known.update(label for tally in tallies for label, score in tally.labels.items() if score.tp + score.fp)
    columns = {label for record in gold for label in record.covers or ()}
    places = _places_by_label(gold)
    unknown = [label for label in places if label not in known]
    lone = [label for label in unknown if len(places[label]) == 1 and label not in columns]
    aliases = {label: f"unknown_{number}" for number, label in enumerate(lone, 1)}
    for tally in tallies:
        for label in aliases.keys() & tally.labels.keys():
            tally.labels[aliases[label]] = tally.labels.pop(label)

    if len(unknown) == len(places) > 1:
        yield f"the gold shares no label with the {scheme.name} scheme; check its labels and the model"
        return
    for label in unknown:
        which = f"{places[label][0]}: what is shown as {aliases[label]}" if label in aliases else f'"{label}"'
        yield f"{which} is not a label of the {scheme.name} scheme, and was never predicted"


def _warnings(gold: list[Record], validation: Validation) -> Iterator[str]:
    repeats = Repeats()
    for record in gold:
        repeats.add(record)
    yield from repeats.warnings()
    if lacks_sentences_without_labels(gold):
        yield (
            'no sentence of the gold is labelled "none"; if such sentences were deleted or left as "?", precision and '
            'F1 are too high, because wrong labels on them go uncounted; keep them, and label them "none"'
        )
    for name, scores in validation.systems.items():
        if scores.not_english:
            yield f"{name} marks {scores.not_english:,} labelled sentence(s) not_english; they are scored like the rest"
        if seen := scores.part(validation.seen[name] or ()).documents:
            rest = "the unseen ones are scored apart" if seen < scores.documents else "these figures are no validation"
            yield f"{name}: the model has seen {seen:,} of the {scores.documents:,} documents in training, so {rest}"


def validate(
    gold: list[Record],
    predictions: Mapping[str, Iterable[Record]],
    scheme: Scheme,
    warn: Warn,
    by: Sequence[str] = (),
    group_by: str | None = None,
) -> Validation:
    """`predictions` are each system's, by its name or path. They may be of a whole corpus, which is not held."""
    matched = {name: list(predictions_for(gold, records, name)) for name, records in predictions.items()}
    if len({Path(name).name for name in matched}) == len(matched):
        matched = {Path(name).name: records for name, records in matched.items()}
    columns = [*by, group_by]
    gold = [_with_details(record, others, columns) for record, *others in zip(gold, *matched.values(), strict=True)]
    systems = {
        name: Scores.of_records(_covering_its_schemes(gold, records), records, group_by)
        for name, records in matched.items()
    }
    if group_by:
        refuse_few_clusters(next(iter(systems.values())).clusters, group_by)
    seen = {name: seen_among(records) for name, records in matched.items()}
    validation = Validation(systems, seen, _groups(gold, by))
    scored = {label for records in matched.values() for label in _labels_scored(records)}
    for warning in [*_warnings(gold, validation), *_settle_unknown_labels(gold, systems.values(), scheme, scored)]:
        warn(warning)
    return validation
