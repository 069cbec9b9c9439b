"""Reads rule files. The format is in docs/rules.md."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..schemes import clean_label
from ..text.lexicon import PATTERNS
from ..text.user_files import read_toml, strings, table

Classes = dict[str, list[str]]

_LISTS = ("patterns", "not_after", "unless", "examples", "near_misses")
_RULE_KEYS = ("id", "label", "obvious", *_LISTS)
_FILE_KEYS = ("label", "classes", "rule")


@dataclass
class Rule:
    id: str
    label: str
    patterns: list[str]
    not_after: list[str] = field(default_factory=list)
    unless: list[str] = field(default_factory=list)
    obvious: bool = False
    examples: list[str] = field(default_factory=list)
    near_misses: list[str] = field(default_factory=list)


@dataclass
class RuleFile:
    """`classes` holds the shared classes too, so that saved rules do not depend on the installed ones."""

    name: str
    classes: Classes
    rules: list[Rule]

    def to_json(self) -> dict[str, Any]:
        """Without the examples, which users may have taken from their corpus."""
        rules = [{**vars(rule), "examples": [], "near_misses": []} for rule in self.rules]
        return {"name": Path(self.name).name, "classes": self.classes, "rules": rules}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "RuleFile":
        return cls(data["name"], data["classes"], [Rule(**rule) for rule in data["rules"]])


def _read_toml(path: Path) -> dict[str, Any]:
    return table(read_toml(path), str(path), _FILE_KEYS)


def _classes(source: dict[str, Any], path: Path) -> Classes:
    classes = table(source.get("classes", {}), f"{path}: classes")
    return {name: strings(value, f"{path}: class {name}") for name, value in classes.items()}


def _rule(entry: object, default_label: object, where: str) -> Rule:
    fields = {"label": default_label, **table(entry, where, _RULE_KEYS)}
    for key in ("id", "label", "patterns"):
        if not fields.get(key):
            raise InputError(f'{where} has no "{key}"')
    lists = {key: strings(fields.get(key, []), f"{where}: {key}") for key in _LISTS}
    return Rule(str(fields["id"]), clean_label(str(fields["label"])), obvious=bool(fields.get("obvious")), **lists)


def shipped_rules_folder() -> Path:
    return Path(str(PATTERNS / "rules"))


def read_rule_files(path: Path) -> list[RuleFile]:
    """One file, or a folder's. Classes come from the shipped `classes.toml`, the folder's, then the file."""
    paths = sorted(path.glob("[!.]*.toml")) if path.is_dir() else [path]
    if not paths:
        raise InputError(f"{path}: no .toml rule files in this folder")
    shared: Classes = {}
    for folder in dict.fromkeys([shipped_rules_folder(), paths[0].parent]):
        if (classes := folder / "classes.toml").is_file():
            shared |= _classes(_read_toml(classes), classes)
    files = []
    for file in paths:
        source = _read_toml(file)
        entries = source.get("rule", [])
        if not isinstance(entries, list):
            raise InputError(f"{file}: write each rule under [[rule]], with double brackets")
        rules = [_rule(entry, source.get("label"), f"{file}: rule {i}") for i, entry in enumerate(entries, 1)]
        if rules:
            files.append(RuleFile(str(file), shared | _classes(source, file), rules))
    if not files:
        raise InputError(f"{path}: no [[rule]] found")
    return files
