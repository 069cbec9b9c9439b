"""A methods paragraph for a paper. It says only what the files record, and nothing of what is installed now."""

from collections.abc import Iterable, Sequence

from ..corpus.provenance import GIVEN, ModelUsed
from ..corpus.records import Record
from ..formats.base import Fields
from ..statistics.design import how_drawn
from ..statistics.wording import Description, cited_in, describe, is_corrected
from .census import Census, Run
from .scores import lacks_sentences_without_labels

_AUTHORS = "The spacy-suicide-sent contributors"
_REFERENCES = {
    "Garg et al. 2022": "Garg, M., Saxena, C., Saha, S., Krishnan, V., Joshi, R., & Mago, V. (2022). CAMS: An "
    "annotated corpus for causal analysis of mental health issues in social media posts. Proceedings of LREC 2022, "
    "6387-6396.",
    "Honnibal et al. 2020": "Honnibal, M., Montani, I., Van Landeghem, S., & Boyd, A. (2020). spaCy: "
    "Industrial-strength natural language processing in Python. doi:10.5281/zenodo.1212303",
    "Pestian et al. 2012": "Pestian, J. P., et al. (2012). Sentiment analysis of suicide notes: A shared task. "
    "Biomedical Informatics Insights, 5(Suppl. 1), 3-16.",
    "Sohn et al. 2012": "Sohn, S., Torii, M., Li, D., Wagholikar, K., Wu, S., & Liu, H. (2012). A hybrid approach to "
    "sentiment sentence classification in suicide notes. Biomedical Informatics Insights, 5(Suppl. 1), 43-50.",
}
_CHALLENGE = "the 15 labels of the 2011 i2b2 challenge (Pestian et al. 2012)"
_LABELS_OF_SHIPPED = dict.fromkeys(["default", "fast", "encoder", "rules"], _CHALLENGE) | {
    "constructs": "eight constructs from theories of suicide"
}
_SENTENCE_MODES = {
    "auto": "found by the package's sentence splitter",
    "lines": "taken one to a line",
    GIVEN: "marked in the corpus itself",
}
_FEWEST_EXAMPLES = 5


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _listed(parts: Iterable[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def _model(name: str, used: ModelUsed | None) -> str:
    if used and used.system:
        base = f", based on the package's {used.base} model" if used.base else ""
        phrase = f'our own {used.system} model "{name}" (checksum {used.checksum}{base})'
    else:
        phrase = f"its {name} model" if name in _LABELS_OF_SHIPPED else f'the model "{name}"'
        phrase += f" (checksum {used.checksum})" if used else ""
        phrase += f" for {_LABELS_OF_SHIPPED[name]}" if name in _LABELS_OF_SHIPPED else ""
    if used:
        phrase += f", at a threshold of {used.threshold}" if used.threshold else ", at the model's own thresholds"
        phrase += f" and with rules of our own (checksum {used.rules})" if used.rules else ""
    return phrase


def _models(run: Run) -> str:
    used = run.models or [None] * len(run.names)
    return ", and ".join(_model(name, model) for name, model in zip(run.names, used, strict=True))


def _labelling(census: Census) -> list[str]:
    plugin = (
        "a plugin for spaCy (Honnibal et al. 2020) that builds on a hybrid of rules and classifiers (Sohn et al. 2012)"
    )
    if len(census.runs) == 1:
        [run] = census.runs
        package = f"spacy-suicide-sent {run.version}" if run.version else "spacy-suicide-sent"
        sentences = [f"We labelled each sentence with {package}, {plugin}.", f"We used {_models(run)}."]
    else:
        sentences = [
            f"We labelled each sentence with spacy-suicide-sent, {plugin}, in {len(census.runs)} different runs."
        ]
        for run, documents in census.runs.items():
            version = f"version {run.version}" if run.version else "an unrecorded version"
            sentences.append(f"For {_count(documents, 'document')} we used {version} with {_models(run)}.")
    if unrecorded := [run for run in census.runs if not run.version]:
        which = "The predictions" if len(unrecorded) == len(census.runs) else "Some of the predictions"
        sentences.append(f"{which} do not record the package's version, the model's checksum or the settings.")
    if shipped := [run for run in census.runs if run.comes_from_shipped_model]:
        # The forum posts' terms ask for the citation. The models from before provenance did not learn from them.
        sources = (
            ", on sources that include forum posts (Garg et al. 2022)" if any(run.version for run in shipped) else ""
        )
        sentences.append(
            "The package's models learned mostly from model-labelled text, that is, from labels that a language model "
            f"gave rather than people{sources}."
        )
    return sentences


def _corpus(census: Census) -> list[str]:
    size = census.size
    modes = [phrase for mode, phrase in _SENTENCE_MODES.items() if mode in census.sentence_modes]
    found = f", which were {' or '.join(modes)}" if modes else ""
    total = _count(size.english_sentences + size.foreign_sentences, "sentence")
    sentences = [f"The corpus held {_count(size.documents, 'document')} and {total}{found}."]
    if size.empty_documents:
        sentences.append(f"We left out {_count(size.empty_documents, 'document')} with no text.")
    if not size.foreign_sentences:
        return [*sentences, "No sentence was left out as not English."]
    left_out = f"{_count(size.foreign_sentences, 'sentence')} as not English"
    if size.foreign_documents:
        left_out += f", including the whole of {_count(size.foreign_documents, 'document')}"
    return [*sentences, f"We left out {left_out}, which left {_count(size.english_sentences, 'sentence')}."]


def _figure(value: float, interval: list[float] | None, heading: str = "") -> str:
    return f"{value:.2f} ({heading}{interval[0]:.2f} to {interval[1]:.2f})" if interval else f"{value:.2f}"


def _overall(summary: Fields) -> str:
    score = summary["overall"]
    precision, recall = (_figure(score[rate], score[f"{rate}_interval"]) for rate in ("precision", "recall"))
    return (
        f"micro-averaged F1 was {_figure(summary['micro_f1'], summary['micro_f1_interval'], '95% CI ')}, with "
        f"precision {precision} and recall {recall}, and macro-averaged F1 was "
        f"{_figure(summary['macro_f1'], summary['macro_f1_interval'])}"
    )


def _by_label(summary: Fields) -> list[str]:
    labels = {label.replace("_", " "): score for label, score in summary["labels"].items()}
    measured = {label: score for label, score in labels.items() if score["tp"] + score["fn"] >= _FEWEST_EXAMPLES}
    figures = [f"{_figure(score['f1'], score['f1_interval'])} for {label}" for label, score in measured.items()]
    too_few = f"had fewer than {_FEWEST_EXAMPLES} examples there, too few to measure"
    if not figures:
        return [f"Every label {too_few}."]
    return [f"F1 was {_listed(figures)}; any other label {too_few}."]


def _validation(gold: Sequence[Record], summary: Fields, census: Census) -> list[str]:
    size = f"{_count(summary['sentences'], 'sentence')} in {_count(summary['documents'], 'document')}"
    sentences = [f"To validate the model's labels, we compared them with our own for {size}."]
    corpus = census.size
    if summary["documents"] < corpus.documents - corpus.empty_documents - corpus.foreign_documents:
        sentences.append(f"The documents were drawn {how_drawn(gold)}.")
    if partly := sum(None in record.gold for record in gold):
        sentences.append(f"We labelled only a part of {_count(partly, 'document')}.")
    sentences.append(f"On these sentences, {_overall(summary)}.")
    if lacks_sentences_without_labels(gold):
        sentences.append("We had given every one of these sentences a label, so precision and F1 may be overstated.")
    if unseen := summary.get("unseen"):
        seen = f"Of these documents, {summary['seen_documents']:,} had been in the model's training data"
        sentences.append(f"{seen}; on the other {unseen['documents']:,}, {_overall(unseen)}.")
    elif summary["seen_documents"]:
        sentences.append(
            "All these documents had been in the model's training data, so the figures overstate its accuracy."
        )
    elif summary["seen_documents"] == 0:
        sentences.append("None of these documents was found in the training data of the package's models.")
    sentences += _by_label(unseen or summary)
    if summary["micro_f1_interval"]:
        sentences.append(
            "These intervals are Wilson intervals (Wilson 1927) on the effective sample size (Korn and Graubard 1998), "
            f"clustered by {summary['clustered_by'] or 'document'}, and combined for the macro-average "
            "(Zou and Donner 2008) or bootstrapped, whichever was wider."
        )
    return sentences


def _package_reference(version: str | None) -> str:
    return f"{_AUTHORS}. spacy-suicide-sent{f', version {version}' if version else ''} [Software]."


def methods_paragraph(
    census: Census, gold: Sequence[Record], summary: Fields | None, tables: Sequence[Sequence[Fields]]
) -> Description:
    """`summary` holds the scores on `gold`, if there is any. `tables` are those of `shares` or `compare`."""
    sentences = [*_labelling(census), *_corpus(census)]
    statistics = [sentence for rows in tables for sentence in describe(rows).sentences]
    if summary:
        sentences += _validation(gold, summary, census)
    elif any(map(is_corrected, tables)):
        sentences.append("We labelled a sample of the corpus. [To report its figures, give it as --validation.]")
    else:
        sentences.append(
            "We did not validate the labels against people's on this corpus, so their accuracy is unknown."
        )
    sentences += dict.fromkeys(statistics)  # Several tables may call for the same one.
    if any(map(is_corrected, tables)):
        sentences.append("The correction used only those documents of the sample that were at least half labelled.")
    packages = {_package_reference(run.version) for run in census.runs}
    return Description(sentences, sorted([*cited_in(sentences, _REFERENCES), *packages]))
