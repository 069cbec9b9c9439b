"""What to annotate with: a model, its rules and the component's other settings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import spacy
from spacy.lang.en import English
from spacy.language import Language
from spacy.tokenizer import Tokenizer

from spacy_suicide_sent.components.labeller import SuicideSent
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.labelling.loading import MODELS_OWN_RULES, SHIPPED_NAMES, files_checksum, saved_settings

BETWEEN_NAMES = " + "


@dataclass(frozen=True)
class AnnotatorSettings:
    """The settings of the `suicide_sent` component, in a form that travels to other processes.

    `other_models` label the same sentences in other schemes. `rules` are for the first model alone.
    """

    model: str = "default"
    sentences: str | None = None
    threshold: float | None = None
    rules: tuple[str, ...] = (MODELS_OWN_RULES,)
    encoder_base: str | None = None
    other_models: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, model: str | Path | Iterable[str | Path] = "default", rules: str | Iterable[str | Path] = (), **others: Any
    ) -> "AnnotatorSettings":
        sources = (str(rules),) if isinstance(rules, str | Path) else tuple(map(str, rules))
        first, *rest = [str(model)] if isinstance(model, str | Path) else map(str, model)
        return cls(first, rules=sources or cls.rules, other_models=tuple(rest), **others)

    @property
    def models(self) -> list[str]:
        return [self.model, *self.other_models]

    def portable(self) -> "AnnotatorSettings":
        """With absolute paths, for workers that start elsewhere."""

        def absolute(name: str) -> str:
            is_path = name not in (*SHIPPED_NAMES, MODELS_OWN_RULES) and Path(name).exists()
            return str(Path(name).resolve()) if is_path else name

        base = self.encoder_base and absolute(self.encoder_base)
        rules, others = tuple(map(absolute, self.rules)), tuple(map(absolute, self.other_models))
        return replace(self, model=absolute(self.model), rules=rules, encoder_base=base, other_models=others)

    def build(self, nlp: Language | None = None) -> tuple[Language, list[SuicideSent]]:
        """`nlp` or else a blank pipeline, and the component that it is given for each model."""
        nlp, components = nlp or spacy.blank("en"), []
        given = {"sentences": self.sentences, "threshold": self.threshold, "encoder_base": self.encoder_base}
        for number, model in enumerate(self.models):
            config = saved_settings(model) | {key: value for key, value in given.items() if value is not None}
            config |= {"model": model, "rules": [MODELS_OWN_RULES] if number else list(self.rules)}
            component = nlp.add_pipe("suicide_sent", f"suicide_sent_{number + 1}" if number else None, config=config)
            assert isinstance(component, SuicideSent)
            components.append(component)
        return nlp, components

    def components(self) -> list[SuicideSent]:
        """For Docs that are made elsewhere, which spares the slow work of setting up a real tokenizer."""
        return self.build(English(create_tokenizer=lambda nlp: Tokenizer(nlp.vocab)))[1]

    @property
    def name(self) -> str:
        """What predictions are marked with. It holds no path."""
        return BETWEEN_NAMES.join(name if name in SHIPPED_NAMES else Path(name).resolve().name for name in self.models)

    @property
    def fingerprint(self) -> str:
        """A hash that changes when a model or a rule file does."""
        return "".join(files_checksum(model, self.rules) for model in self.models)

    def refuse_other_files(self, fingerprint: str) -> None:
        """For a worker to check that it has the files that the run began with."""
        if self.fingerprint != fingerprint:
            raise InputError("a worker lacks the model or rules, or has other ones; give it the same files")
