"""Sentence splitting, placeholders and the check for other languages."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Callable
from unittest import mock

import spacy
from common import DATA, notes, run_parts, table
from spacy.scorer import PRFScore

from spacy_suicide_sent.text import language as languages
from spacy_suicide_sent.text.reading import read_words


def visible(text: str) -> int:
    return len("".join(text.split()))


def boundary_f1(gold_notes: list[dict], lay_out: Callable[[str], str], component: str) -> float:
    """Over the boundaries inside each note, once its sentences are joined by spaces and laid out."""
    nlp = spacy.blank("en")
    nlp.add_pipe(component)
    score = PRFScore()
    for note in gold_notes:
        text = lay_out(" ".join(note["text"][s["start"] : s["end"]] for s in note["sentences"]))
        gold = {visible(note["text"][: s["start"]]) for s in note["sentences"]}
        found = {visible(text[: sentence.start_char]) for sentence in nlp(text).sents}
        score.score_set(found - {0}, gold - {0})
    return score.fscore


def wrapped(text: str) -> str:
    return textwrap.fill(text, 70, break_long_words=False, break_on_hyphens=False)


def placeholder_scores(letters: list[dict]) -> dict[str, PRFScore]:
    """A match has the same type and an overlapping span, and each gold entity matches once."""
    nlp = spacy.blank("en")
    nlp.add_pipe("suicide_sent_placeholders")
    scores: dict[str, PRFScore] = defaultdict(PRFScore)
    for letter in letters:
        unmatched = list(letter["entities"])
        doc = nlp(letter["text"])
        for span in doc.spans["placeholders"]:
            same = [e for e in unmatched if e["label"] == span.label_]
            if match := next((e for e in same if e["start"] < span.end_char and span.start_char < e["end"]), None):
                unmatched.remove(match)
                scores[span.label_].tp += 1
            else:
                scores[span.label_].fp += 1
        for entity in unmatched:
            scores[entity["label"]].fn += 1
    return {**scores, "placeholders": sum(scores.values(), PRFScore())}


def splitting() -> None:
    dev = notes("dev")
    for name in ("suicide_sent_sentences", "sentencizer"):
        print(f"{name}: paragraphs {boundary_f1(dev, str, name):.3f}, wrapped {boundary_f1(dev, wrapped, name):.3f}")


def placeholders() -> None:
    for name, found in placeholder_scores(notes("letters")).items():
        print(f"{name} ({found.tp + found.fn}): P {found.precision:.3f} R {found.recall:.3f} F1 {found.fscore:.3f}")


def language() -> None:
    nlp = spacy.blank("en")
    corpora = {name: list(table(name)["text"]) for name in ("brighter/es_train.csv", "brighter/ru_train.csv")}
    for name in ("forum/posts.jsonl", "notes/train.jsonl"):
        corpora[name] = [json.loads(line)["text"] for line in (DATA / name).read_bytes().splitlines()]
    for name, texts in corpora.items():
        words = read_words(list(nlp.pipe(texts)))
        with mock.patch.object(languages, "_library_agrees", wraps=languages._library_agrees) as library:
            marked = languages.not_english(words)
        whole = sum(map(languages.is_not_english, texts)) / len(texts)
        print(
            f"{name}: {len(words)} sentences, {library.call_count / len(words):.3%} asked about, "
            f"{marked.sum()} marked ({marked.mean():.3%}); {whole:.2%} of whole texts marked"
        )


if __name__ == "__main__":
    run_parts(splitting, placeholders, language)
