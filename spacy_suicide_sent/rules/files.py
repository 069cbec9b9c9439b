"""Reads rule files. The format is in docs/rules.md."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from ..errors import InputError
from ..schemes import clean_label, shipped_scheme
from ..text.pattern_syntax import GAP_CLASS
from ..text.user_files import Strings, Table, read_toml

Classes = dict[str, list[str]]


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

    def classes_of(self, rule: Rule) -> Classes:
        """The classes that a rule uses, directly or through others."""
        used: Classes = {}
        waiting = [*rule.patterns, *rule.not_after, *rule.unless]
        while waiting:
            text = waiting.pop()
            for name in [*re.findall(r"@(\w+)", text), *([GAP_CLASS] if "~" in text else [])]:
                if name not in used:
                    used[name] = self.classes.get(name, [])
                    waiting += used[name]
        return used

    def to_json(self) -> dict[str, Any]:
        """Without the examples, which users may have taken from their corpus."""
        rules = [{**vars(rule), "examples": [], "near_misses": []} for rule in self.rules]
        return {"name": Path(self.name).name, "classes": self.classes, "rules": rules}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "RuleFile":
        return cls(data["name"], data["classes"], [Rule(**rule) for rule in data["rules"]])


class _WrittenRule(Table):
    id: str | int = ""
    label: str = ""
    obvious: bool = False
    patterns: Strings = Field(default_factory=list)
    not_after: Strings = Field(default_factory=list)
    unless: Strings = Field(default_factory=list)
    examples: Strings = Field(default_factory=list)
    near_misses: Strings = Field(default_factory=list)


class _WrittenFile(Table):
    label: str = ""
    classes: dict[str, Strings] = Field(default_factory=dict)
    rule: list[_WrittenRule] = Field(default_factory=list)


def _rule(written: _WrittenRule, default_label: str, where: str) -> Rule:
    fields: dict[str, Any] = dict(written) | {"id": str(written.id), "label": written.label or default_label}
    for key in ("id", "label", "patterns"):
        if not fields[key]:
            raise InputError(f'{where} has no "{key}"')
    fields["label"] = clean_label(fields["label"])
    return Rule(**fields)


def shipped_rules_folder() -> Path:
    folder = shipped_scheme().rules
    assert folder
    return folder


def read_rule_files(path: Path) -> list[RuleFile]:
    """One file, or a folder's. Classes come from the shipped `classes.toml`, the folder's, then the file."""
    paths = sorted(path.glob("[!.]*.toml")) if path.is_dir() else [path]
    if not paths:
        raise InputError(f"{path}: no .toml rule files in this folder")
    shared: Classes = {}
    for folder in dict.fromkeys([shipped_rules_folder(), paths[0].parent]):
        if (classes := folder / "classes.toml").is_file():
            shared |= read_toml(classes, _WrittenFile).classes
    files = []
    for file in paths:
        source = read_toml(file, _WrittenFile)
        rules = [_rule(entry, source.label, f"{file}: rule {i}") for i, entry in enumerate(source.rule, 1)]
        if rules:
            files.append(RuleFile(str(file), shared | source.classes, rules))
    if not files:
        raise InputError(f"{path}: no [[rule]] found")
    return files
