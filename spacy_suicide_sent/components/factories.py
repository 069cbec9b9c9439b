"""The entry points. spaCy imports this module for every pipeline, so the rest is imported on first use."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

from .extension_registry import warn_of_taken
from .extensions import GETTERS, register_extensions
from .word_extensions import register_word_extensions

register_extensions()
register_word_extensions()

_ASSIGNS = ["doc.spans", "token.is_sent_start"]
_SCORE_WEIGHTS = {"emotions_micro_f": 1.0, "emotions_macro_f": 0.0, "emotions_per_type": None}
_SPLITTING = {"sentences": "auto"}
_VOTING = {**_SPLITTING, "model": "default", "spans_key": None, "scorer": {"@scorers": "suicide_sent.scorer.v1"}}


def _voting_factory(name: str, **defaults: Any) -> Callable:
    return Language.factory(
        name,
        default_config={**_VOTING, **defaults},
        assigns=_ASSIGNS,
        retokenizes=True,
        default_score_weights=_SCORE_WEIGHTS,
    )


def _labeller(kind: Any, nlp: Language, name: str, scorer: Callable, **settings: Any) -> Callable:
    from .labeller import LabellerSettings

    warn_of_taken(GETTERS)
    return kind(name, LabellerSettings(**settings), scorer).in_pipeline(nlp)


@_voting_factory("suicide_sent", threshold=None, rules=["model"], encoder_base=None)
def make_suicide_sent(
    nlp: Language,
    name: str,
    model: str,
    sentences: str,
    threshold: float | None,
    rules: list[str],
    encoder_base: str | None,
    spans_key: str | None,
    scorer: Callable,
) -> Callable:
    from .labeller import SuicideSent

    own = {"threshold": threshold, "rules": rules, "encoder_base": encoder_base}
    return _labeller(SuicideSent, nlp, name, scorer, model=model, sentences=sentences, spans_key=spans_key, **own)


@Language.factory("suicide_sent_sentences", default_config=_SPLITTING, assigns=_ASSIGNS, retokenizes=True)
def make_sentences(nlp: Language, name: str, sentences: str) -> Callable:
    from .text import SentenceSplitter

    return SentenceSplitter(name, sentences).in_pipeline(nlp)


@Language.factory("suicide_sent_placeholders", default_config=_SPLITTING, assigns=_ASSIGNS, retokenizes=True)
def make_placeholders(nlp: Language, name: str, sentences: str) -> Callable:
    from .text import PlaceholderFinder

    return PlaceholderFinder(name, sentences).in_pipeline(nlp)


@_voting_factory("suicide_sent_rules", rules=["model"])
def make_rules(
    nlp: Language, name: str, model: str, sentences: str, rules: list[str], spans_key: str | None, scorer: Callable
) -> Callable:
    from .stages import RuleStage

    return _labeller(RuleStage, nlp, name, scorer, model=model, sentences=sentences, spans_key=spans_key, rules=rules)


@_voting_factory("suicide_sent_classifier", threshold=None, encoder_base=None)
def make_classifier(
    nlp: Language,
    name: str,
    model: str,
    sentences: str,
    threshold: float | None,
    encoder_base: str | None,
    spans_key: str | None,
    scorer: Callable,
) -> Callable:
    from .stages import ClassifierStage

    own = {"threshold": threshold, "encoder_base": encoder_base}
    return _labeller(ClassifierStage, nlp, name, scorer, model=model, sentences=sentences, spans_key=spans_key, **own)


@_voting_factory("suicide_sent_lookup")
def make_lookup(
    nlp: Language, name: str, model: str, sentences: str, spans_key: str | None, scorer: Callable
) -> Callable:
    from .stages import LookupStage

    return _labeller(LookupStage, nlp, name, scorer, model=model, sentences=sentences, spans_key=spans_key)


@Language.factory(
    "suicide_sent_word_scores", default_config={"table": "default", "negation": True}, assigns=["doc.spans"]
)
def make_word_scores(nlp: Language, name: str, table: str, negation: bool) -> Callable:
    from .word_scores import WordScorer

    return WordScorer(name, table, negation).in_pipeline(nlp)


@Language.factory("suicide_sent_style", default_config={"dictionaries": [], "empath": False}, assigns=["doc.spans"])
def make_style(nlp: Language, name: str, dictionaries: list[str], empath: bool) -> Callable:
    from .style import StyleMarker

    return StyleMarker(name, nlp.lang or "en", dictionaries, empath).in_pipeline(nlp)


@registry.scorers("suicide_sent.scorer.v1")
def make_scorer() -> Callable:
    from .scorer import score_examples

    return score_examples


@registry.callbacks("suicide_sent.fresh_vocab.v1")
def make_fresh_vocab() -> Callable[[Language], Language]:
    from .fresh_vocab import with_fresh_vocab

    return with_fresh_vocab
