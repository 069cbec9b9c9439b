"""Models as files: JSON and plain arrays, never a pickle. The format is in docs/training.md."""

import hashlib
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..errors import InputError
from .classifiers import Classifiers, Union
from .encoder import Encoder
from .linear import Linear
from .lookup import Lookup
from .model import Model
from .naive_bayes import NaiveBayes
from .ripper import Ripper
from .rule_files import RuleFile, read_rule_files, shipped_rules_folder
from .rules import RuleSet

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "models"
SHIPPED_NAMES = ("default", "encoder", "rules")
MODELS_OWN_RULES = "model"

_JSON, _ARRAYS = "model.json", "arrays.npz"
_VOTERS: dict[str, Any] = {"linear": Linear, "naive_bayes": NaiveBayes, "ripper": Ripper}


def _checksum(description: dict[str, Any], arrays: bytes) -> str:
    return hashlib.sha256(json.dumps(description).encode() + arrays).hexdigest()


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
        "format_version": FORMAT_VERSION,
        "system": model.system,
        "unions": {label: vars(union) for label, union in classifiers.unions.items()},
        "rule_scores": classifiers.rule_scores,
        **{name: describe(name, getattr(classifiers, name)) for name in _VOTERS},
        "encoder": encoder and {"base": encoder.base, "layers": encoder.layers},
        "lookup": describe("lookup", model.lookup),
        "rules": [file.to_json() for file in model.rules.files],
        "trained_rules": None
        if model.trained_rules is model.rules
        else [file.to_json() for file in model.trained_rules.files],
    }
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    description["checksum"] = _checksum(description, buffer.getvalue())
    return {_JSON: json.dumps(description, indent=1).encode(), _ARRAYS: buffer.getvalue()}


def _checked(files: Mapping[str, bytes], name: str) -> dict[str, Any]:
    damaged = InputError(f"{name}: the model is incomplete or was edited; copy or train it again")
    try:
        description = json.loads(files[_JSON])
        if (version := description["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{name}: the model has format {version}; upgrade spacy-suicide-sent to open it")
        if description.pop("checksum") != _checksum(description, files[_ARRAYS]):
            raise damaged
    except (KeyError, TypeError, json.JSONDecodeError, UnicodeDecodeError):
        raise damaged from None
    return description


def from_files(files: Mapping[str, bytes], name: str) -> Model:
    description = _checked(files, name)
    arrays = dict(np.load(io.BytesIO(files[_ARRAYS]), allow_pickle=False))

    def arrays_of(part: str) -> dict[str, Array]:
        return {key.removeprefix(f"{part}/"): value for key, value in arrays.items() if key.startswith(f"{part}/")}

    def rule_set(key: str) -> RuleSet:
        return RuleSet([RuleFile.from_json(file) for file in description[key]])

    voters = {
        part: kind(**description[part], **arrays_of(part))
        for part, kind in _VOTERS.items()
        if description[part] is not None
    }
    if description["encoder"]:
        voters["encoder"] = Encoder(**description["encoder"], weights=arrays_of("encoder"))
    unions = {label: Union(**union) for label, union in description["unions"].items()}
    rules = rule_set("rules")
    return Model(
        description["system"],
        rules,
        rules if description["trained_rules"] is None else rule_set("trained_rules"),
        Classifiers(unions, description["rule_scores"], arrays["ngrams"], **voters),
        description["lookup"] and Lookup(tuple(description["lookup"]["labels"]), **arrays_of("lookup")),
    )


def write_model(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in to_files(model).items():
        (folder / name).write_bytes(content)


def read_model(folder: Path) -> Model:
    paths = [folder / _JSON, folder / _ARRAYS]
    return from_files({path.name: path.read_bytes() for path in paths if path.is_file()}, str(folder))


def model_folders(folder: Path) -> list[Path]:
    """The folder itself if it holds a model, or else those of a saved pipeline's components that do."""
    if (folder / _JSON).is_file():
        return [folder]
    return sorted(path.parent for path in folder.glob(f"*/{_JSON}")) if (folder / "config.cfg").is_file() else []


@cache
def _shipped(name: str) -> Model:
    if name == "rules":
        return Model.of_rules(RuleSet(read_rule_files(shipped_rules_folder())))
    return read_model(SHIPPED / name)


def load_model(name: str) -> Model:
    """A shipped model by name, or the model in a folder."""
    if name in SHIPPED_NAMES:
        return _shipped(name)
    folders = model_folders(Path(name))
    if len(folders) > 1:
        raise InputError(f"{name} holds several models; name one of {', '.join(map(str, folders))}")
    if not folders:
        raise InputError(f'{name}: not a model; give "default", "encoder", "rules" or a folder made by train')
    return read_model(folders[0])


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
    paths = [folder / _JSON for folder in model_folders(SHIPPED / name if name in SHIPPED_NAMES else Path(name))]
    for source in (Path(source) for source in rule_sources if source != MODELS_OWN_RULES):
        paths += sorted(source.glob("*.toml")) if source.is_dir() else [source, source.with_name("classes.toml")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()
