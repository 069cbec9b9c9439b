"""Finds a model by the name that a user gives: one that ships, or a folder."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ..file_format import SHIPPED
from ..rules.files import read_rule_files
from ..rules.rule_set import RuleSet
from ..schemes import Scheme, shipped_scheme
from ..voters.network import Network
from .model import Model
from .model_files import FORMAT, checksum_in, read_model

# The scheme of each model that ships.
SHIPPED_SCHEMES = dict.fromkeys(["default", "fast", "encoder", "rules"], "emotions") | {"constructs": "constructs"}
SHIPPED_NAMES = tuple(SHIPPED_SCHEMES)
MODELS_OWN_RULES = "model"


def rules_model(scheme: Scheme) -> Model:
    """The scheme's rules alone."""
    return Model.of_rules(scheme, RuleSet(read_rule_files(scheme.rules) if scheme.rules else []))


@cache
def _shipped(name: str) -> Model:
    if name == "rules":
        return rules_model(shipped_scheme())
    model = read_model(SHIPPED / name)
    voters = model.classifiers.voters
    if isinstance(network := voters.get(Network.name), Network) and not len(network.layers):
        # The package holds the network's layers once, in the default model.
        voters[Network.name] = network.with_layers_of(_shipped("default").classifiers.voters[Network.name])
    return model


def load_model(name: str) -> Model:
    if name in SHIPPED_NAMES:
        return _shipped(name)
    return read_model(FORMAT.folder(name, f"{', '.join(SHIPPED_NAMES)} or a folder made by train"))


def shipped_name_of(model: Model) -> str | None:
    """The shipped model that this is a saved copy of, if any."""
    for name in SHIPPED_NAMES:
        path = SHIPPED / name / FORMAT.description
        if path.is_file() and checksum_in({path.name: path.read_bytes()}) == model.checksum:
            return name
    return None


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


def files_checksum(name: str, rule_sources: Sequence[str]) -> str:
    """Of the files that a model and its rules are read from, for caches and for resuming a run."""
    paths = [
        folder / FORMAT.description
        for folder in FORMAT.folders(SHIPPED / name if name in SHIPPED_NAMES else Path(name))
    ]
    for source in (Path(source) for source in rule_sources if source != MODELS_OWN_RULES):
        paths += sorted(source.glob("*.toml")) if source.is_dir() else [source, source.with_name("classes.toml")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.is_file())).hexdigest()
