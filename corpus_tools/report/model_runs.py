"""Finds the models that made some predictions, for their labels' definitions and thresholds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.loading import SHIPPED_NAMES, SHIPPED_SCHEMES, load_model
from spacy_suicide_sent.labelling.model import Model
from spacy_suicide_sent.labelling.model_files import checksum_of_model
from spacy_suicide_sent.labelling.votes import DEFAULT_THRESHOLD
from spacy_suicide_sent.schemes import Label, Scheme, shipped_scheme

from ..annotation.settings import BETWEEN_NAMES, AnnotatorSettings
from ..corpus.provenance import ModelUsed, Provenance
from ..corpus.records import Record
from ..formats.columns import cell_number


@dataclass(frozen=True)
class ModelRun:
    """One model as it was run. `model` is None unless the very same one is at hand, by its checksum."""

    name: str
    model: Model | None = None
    chosen_threshold: float | None = None
    has_other_rules: bool = False

    @property
    def why_missing(self) -> str:
        if self.name in SHIPPED_NAMES:
            return (
                f"these predictions are from another version of {self.name}, whose thresholds are not known; "
                f"report --model {self.name} labels them again with this one"
            )
        return f"could not find {self.name} as it was for these predictions; for its thresholds, give it as --model"

    def threshold_of(self, label: str) -> float | None:
        if self.chosen_threshold or not self.model:
            return self.chosen_threshold
        union = self.model.classifiers.unions.get(label)
        return union.threshold if union else DEFAULT_THRESHOLD


class ModelRuns:
    """The runs behind the records that it has been asked about. It also looks among the models of `pipeline`.

    `scheme` defines labels whose models are gone, as those of a cross-validation are.
    """

    def __init__(self, pipeline: AnnotatorSettings, scheme: Scheme | None = None) -> None:
        self._schemes = [scheme] if scheme else []
        self._sources = dict(zip(pipeline.name.split(BETWEEN_NAMES), pipeline.models, strict=False))
        self._by_signature: dict[tuple[str, Provenance | None], list[ModelRun]] = {}
        self._load = cache(_load_if_there)

    def _run(self, name: str, used: ModelUsed | None) -> ModelRun:
        if not used:
            return ModelRun(name)
        model = self._load(self._sources.get(name, name))
        is_same = model and used.checksum and checksum_of_model(model).startswith(used.checksum)
        return ModelRun(name, model if is_same else None, cell_number(used.threshold), bool(used.rules))

    def of(self, record: Record) -> list[ModelRun]:
        name, provenance = signature = str(record.fields["model"]), record.provenance
        if signature not in self._by_signature:
            pairs = zip_longest(name.split(BETWEEN_NAMES), provenance.models if provenance else ())
            self._by_signature[signature] = [self._run(part or name, used) for part, used in pairs]
        return self._by_signature[signature]

    @property
    def distinct(self) -> list[list[ModelRun]]:
        """One list for each way of labelling. How the sentences were found makes no difference."""
        ways = {(name, made and made.models): runs for (name, made), runs in self._by_signature.items()}
        return list(ways.values())

    def threshold(self, record: Record, label: str) -> float | None:
        runs = self.of(record)
        own = (run for run in runs if run.model and label in run.model.labels)
        return next(own, next((run for run in runs if not run.model), runs[0])).threshold_of(label)

    def scheme(self, names: Iterable[str]) -> Scheme:
        """Of exactly these labels. A codebook may define a shipped label's name in its own way."""
        names, runs = set(names), [run for way in self.distinct for run in way]
        shipped_names = {SHIPPED_SCHEMES.get(run.name) for run in runs}
        schemes = [
            shipped_scheme(name)
            for name in sorted(set(SHIPPED_SCHEMES.values()))
            if name in shipped_names or names.issuperset(shipped_scheme(name).names)
        ]
        schemes += [*self._schemes, *(run.model.scheme for run in runs if run.model)]
        known: tuple[Label, ...] = tuple(label for scheme in schemes for label in scheme.labels)
        return Scheme("labels", known).with_labels(names)


def _load_if_there(source: str) -> Model | None:
    """Predictions name a model by its folder, which is often in the current one."""
    try:
        return load_model(source)
    except (InputError, OSError):
        return None
