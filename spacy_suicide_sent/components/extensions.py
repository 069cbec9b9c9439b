"""The emotion extensions of a Span: views of what `doc.spans` holds.

A default DocBin drops extension values but keeps span groups and their attrs, so the data lives there.
"""

from typing import Any

from spacy.tokens import Span

from ..span_groups import EMOTIONS, SENTENCES, overlapping


def get_emotions(span: Span) -> list[str]:
    group = span.doc.spans.get(EMOTIONS)
    if group is None:
        return []
    if "scores" in group.attrs:  # Written by a component, so in text order.
        return sorted({group[i].label_ for i in overlapping(group, span)})
    return sorted({other.label_ for other in group if other.start < span.end and span.start < other.end})


def _results(span: Span) -> tuple[dict[str, Any], range]:
    group = span.doc.spans.get(EMOTIONS)
    if group is None or "scores" not in group.attrs:
        return {}, range(0)
    return group.attrs, overlapping(span.doc.spans[SENTENCES], span)


def get_scores(span: Span) -> dict[str, float]:
    attrs, sentences = _results(span)
    if not sentences:
        return {}
    columns = zip(*(attrs["scores"][i] for i in sentences), strict=True)
    return dict(zip(attrs["labels"], map(max, columns), strict=True))


def get_evidence(span: Span) -> dict[str, list[dict[str, Any]]]:
    attrs, sentences = _results(span)
    evidence: dict[str, list[dict[str, Any]]] = {}
    for i in sentences:
        sentence = span.doc.spans[SENTENCES][i]
        for label, reasons in describe(attrs, i, sentence.text, sentence.start_char).items():
            evidence.setdefault(label, []).extend(reasons)
    return evidence


def describe(attrs: dict[str, Any], sentence: int, text: str, offset: int = 0) -> dict[str, list[dict]]:
    """One sentence's stored evidence by label, with its words cut from `text`, which starts at `offset`."""
    evidence: dict[str, list[dict]] = {}
    for label, voter, detail, offsets in attrs["evidence"][sentence]:
        reason: dict[str, Any] = {"voter": voter}
        if voter == "lookup":
            reason["count"], reason["of"] = detail
        else:
            if detail:
                reason["rule"] = detail
            words = [text[start - offset : end - offset] for start, end in offsets if end > start]
            reason["words"] = list(dict.fromkeys(words))
        evidence.setdefault(label, []).append(reason)
    return evidence if len(evidence) < 2 else dict(sorted(evidence.items()))


def register_extensions() -> None:
    Span.set_extension("emotions", getter=get_emotions, force=True)
    Span.set_extension("emotion_scores", getter=get_scores, force=True)
    Span.set_extension("emotion_evidence", getter=get_evidence, force=True)
