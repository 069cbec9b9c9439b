"""Models as files: JSON and plain arrays, never a pickle. The format is in docs/training.md."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ..arrays import Array
from ..file_format import SHIPPED, Format, part_of, write_files
from ..rules.files import RuleFile, read_rule_files, shipped_rules_folder
from ..rules.rule_set import RuleSet
from ..voters.encoder import Encoder
from ..voters.linear import Linear
from ..voters.naive_bayes import NaiveBayes
from ..voters.ripper import Ripper
from .classifiers import Classifiers, Union
from .lookup import Lookup
from .model import Model

FORMAT = Format("model", 1)
SHIPPED_NAMES = ("default", "encoder", "rules")
MODELS_OWN_RULES = "model"

_VOTERS: dict[str, Any] = {"linear": Linear, "naive_bayes": NaiveBayes, "ripper": Ripper}


def to_files(model: Model) -> dict[str, bytes]:
    arrays: dict[str, Array] = {"ngrams": model.classifiers.ngrams}

    def describe(name: str, part: Any) -> dict[str, Any] | None:
        """Moves a part's arrays to `arrays`, and returns its other fields."""
        if part is None:
            return None
        values = {field.name: getattr(part, field.name) for field in fields(part)}
        arrays.update({f"{name}/{key}": value for key, value in values.items() if isinstance(value, Array)})
        return {key: value for key, value in values.items() if not isinstance(value, Array)}

    classifiers, encoder = model.classifiers, model.classifiers.encoder
    if encoder:
        arrays.update({f"encoder/{name}": value for name, value in encoder.weights.items()})
    description = {
        "system": model.system,
        "unions": {label: vars(union) for label, union in classifiers.unions.items()},
        "rule_scores": classifiers.rule_scores,
        **{name: describe(name, getattr(classifiers, name)) for name in _VOTERS},
        "encoder": encoder and {key: getattr(encoder, key) for key in ("base", "layers", "linear_share")},
        "lookup": describe("lookup", model.lookup),
        "rules": [file.to_json() for file in model.rules.files],
        "trained_rules": None
        if model.trained_rules is model.rules
        else [file.to_json() for file in model.trained_rules.files],
    }
    return FORMAT.pack(description, arrays)


def from_files(files: Mapping[str, bytes], name: str) -> Model:
    description, arrays = FORMAT.unpack(files, name)

    def rule_set(key: str) -> RuleSet:
        return RuleSet([RuleFile.from_json(file) for file in description[key]])

    voters = {
        part: kind(**description[part], **part_of(arrays, part))
        for part, kind in _VOTERS.items()
        if description[part] is not None
    }
    if description["encoder"]:
        voters["encoder"] = Encoder(**description["encoder"], weights=part_of(arrays, "encoder"))
    unions = {label: Union(**union) for label, union in description["unions"].items()}
    rules = rule_set("rules")
    return Model(
        description["system"],
        rules,
        rules if description["trained_rules"] is None else rule_set("trained_rules"),
        Classifiers(unions, description["rule_scores"], arrays["ngrams"], **voters),
        description["lookup"] and Lookup(tuple(description["lookup"]["labels"]), **part_of(arrays, "lookup")),
    )


def write_model(model: Model, folder: Path) -> None:
    write_files(to_files(model), folder)


def read_model(folder: Path) -> Model:
    return from_files(FORMAT.read(folder), str(folder))


@cache
def _shipped(name: str) -> Model:
    if name == "rules":
        return Model.of_rules(RuleSet(read_rule_files(shipped_rules_folder())))
    return read_model(SHIPPED / name)


def load_model(name: str) -> Model:
    """A shipped model by name, or the model in a folder."""
    if name in SHIPPED_NAMES:
        return _shipped(name)
    return read_model(FORMAT.folder(name, '"default", "encoder", "rules" or a folder made by train'))


def saved_settings(name: str) -> dict[str, Any]:
    """The sentence mode and threshold that a saved pipeline gives its model."""
    folders = [] if name in SHIPPED_NAMES else FORMAT.folders(Path(name))
    if len(folders) != 1 or folders[0] == Path(name):
        return {}
    component = load_config(Path(name) / "config.cfg")["components"].get(folders[0].name, {})
    return {key: component[key] for key in ("sentences", "threshold") if key in component}


def with_rules(model: Model, sources: Sequence[str]) -> Model:
    """`model` voting with the rules of these files and folders, among which "model" stands for its own."""
    if list(sources) == [MODELS_OWN_RULES]:
        return model
    files = [
        file
        for source in sources
        for file in (model.rules.files if source == MODELS_OWN_RULES else read_rule_files(Path(source)))
    ]
    return replace(model, rules=RuleSet(files))


def model_stamp(name: str, rule_sources: Sequence[str]) -> str:
    """A hash of the files that a model and its rules are read from, for caches and for resuming a run."""
    paths = [
        folder / FORMAT.description
        for folder in FORMAT.folders(SHIPPED / name if name in SHIPPED_NAMES else Path(name))
    ]
    for source in (Path(source) for source in rule_sources if source != MODELS_OWN_RULES):
        paths += sorted(source.glob("*.toml")) if source.is_dir() else [source, source.with_name("classes.toml")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()
