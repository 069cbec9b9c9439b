"""Models as files: JSON and plain arrays, never a pickle. The format is in docs/training.md."""

import json
from collections.abc import Mapping
from pathlib import Path

from ..arrays import Array
from ..file_format import Format, as_part, part_of, write_files
from ..rules.files import RuleFile
from ..rules.rule_set import RuleSet
from ..schemes import Scheme
from ..voters.base import SavedVoter, voter_kind
from .classifiers import Classifiers, VoterUnion
from .lookup import Lookup
from .model import Model

FORMAT = Format("model", 2)


def to_files(model: Model) -> dict[str, bytes]:
    classifiers, lookup = model.classifiers, model.lookup
    voters = {name: voter.saved() for name, voter in classifiers.voters.items()}
    arrays: dict[str, Array] = as_part(lookup.to_arrays(), "lookup") if lookup else {}
    for name, saved in voters.items():
        arrays |= as_part(saved.arrays, f"voters/{name}")
    has_other_rules = model.trained_rules is not model.rules
    description = {
        "system": model.system,
        "scheme": model.scheme.to_json(),
        "english_only": model.english_only,
        "unions": {label: union.to_json() for label, union in classifiers.unions.items()},
        "voters": {name: saved.values for name, saved in voters.items()},
        "lookup": {"labels": lookup.labels} if lookup else None,
        "rule_scores": classifiers.rule_scores,
        "yields_to": classifiers.yields_to,
        "rules": [file.to_json() for file in model.rules.files],
        "trained_rules": [file.to_json() for file in model.trained_rules.files] if has_other_rules else None,
    }
    if model.shipped_base:
        description["shipped_base"] = model.shipped_base
    return FORMAT.pack(description, arrays)


def checksum_in(files: Mapping[str, bytes]) -> str:
    return json.loads(files[FORMAT.description])["checksum"]


def checksum_of_model(model: Model) -> str:
    """That of its files, or of those that it would be saved as."""
    return model.checksum or checksum_in(to_files(model))


def from_files(files: Mapping[str, bytes], name: str) -> Model:
    saved, arrays = FORMAT.unpack(files, name)
    if saved["format_version"] == 1:
        from .format_1 import migrated

        saved, arrays = migrated(saved, arrays)

    def rule_set(key: str) -> RuleSet:
        return RuleSet([RuleFile.from_json(file) for file in saved[key]])

    voters = {
        voter: voter_kind(voter).from_saved(SavedVoter(values, part_of(arrays, f"voters/{voter}")))
        for voter, values in saved["voters"].items()
    }
    unions = {label: VoterUnion.from_json(union) for label, union in saved["unions"].items()}
    rules = rule_set("rules")
    return Model(
        saved["system"],
        Scheme.from_json(saved["scheme"]),
        rules,
        rules if saved["trained_rules"] is None else rule_set("trained_rules"),
        Classifiers(unions, voters, saved["rule_scores"], saved.get("yields_to", {})),
        saved["lookup"] and Lookup(tuple(saved["lookup"]["labels"]), **part_of(arrays, "lookup")),
        saved["english_only"],
        checksum_in(files),
        saved.get("shipped_base"),
    )


def write_model(model: Model, folder: Path) -> None:
    write_files(to_files(model), folder)


def read_model(folder: Path) -> Model:
    return from_files(FORMAT.read(folder), str(folder))
