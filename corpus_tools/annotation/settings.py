"""What to annotate with: a model, its rules and the component's other settings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.loading import MODELS_OWN_RULES, SHIPPED_NAMES, files_checksum, saved_settings


@dataclass(frozen=True)
class AnnotatorSettings:
    """The settings of the `suicide_sent` component, in a form that travels to other processes."""

    model: str = "default"
    sentences: str | None = None
    threshold: float | None = None
    rules: tuple[str, ...] = (MODELS_OWN_RULES,)
    encoder_base: str | None = None

    @classmethod
    def of(
        cls, model: str | Path = "default", rules: str | Iterable[str | Path] = (), **others: Any
    ) -> "AnnotatorSettings":
        sources = (str(rules),) if isinstance(rules, str | Path) else tuple(map(str, rules))
        return cls(str(model), rules=sources or cls.rules, **others)

    def portable(self) -> "AnnotatorSettings":
        """With absolute paths, for workers that start elsewhere."""

        def absolute(name: str) -> str:
            is_path = name not in (*SHIPPED_NAMES, MODELS_OWN_RULES) and Path(name).exists()
            return str(Path(name).resolve()) if is_path else name

        base = self.encoder_base and absolute(self.encoder_base)
        return replace(self, model=absolute(self.model), rules=tuple(map(absolute, self.rules)), encoder_base=base)

    def build(self) -> tuple[Language, SuicideSent]:
        nlp = spacy.blank("en")
        given = {name: value for name, value in vars(self).items() if value is not None}
        config = {**saved_settings(self.model), **given, "rules": list(self.rules)}
        component = nlp.add_pipe("suicide_sent", config=config)
        assert isinstance(component, SuicideSent)
        return nlp, component

    @property
    def name(self) -> str:
        """What predictions are marked with. It holds no path."""
        return self.model if self.model in SHIPPED_NAMES else Path(self.model).resolve().name

    @property
    def fingerprint(self) -> str:
        """A hash that changes when the model or a rule file does."""
        return files_checksum(self.model, self.rules)

    def refuse_other_files(self, fingerprint: str) -> None:
        """For a worker to check that it has the files that the run began with."""
        if self.fingerprint != fingerprint:
            raise InputError("a worker lacks the model or rules, or has other ones; give it the same files")
