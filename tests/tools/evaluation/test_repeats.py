import re
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest
from conftest import run

from corpus_tools.corpus.records import Record
from corpus_tools.evaluation import repeats
from corpus_tools.evaluation.repeats import Repeats, without_repeats

LONG = "Thank you for your message, which one of our volunteers will read as soon as they can."


def ordinary(count):
    return [f"This is what I wanted to tell you about the garden on day {number}." for number in range(count)]


def records_of(texts):
    return (Record({"text": text}, f"notes.csv:{number}") for number, text in enumerate(texts, 1))


def warnings_for(texts):
    found = Repeats()
    for record in records_of(texts):
        found.add(record)
    return found.warnings()


def test_placeholders_are_counted_together_whatever_their_wording():
    placeholders = [
        *("[deleted]", "[ Removed by Reddit ]", "N/A", "None.", "--", "<Media omitted>", "Prefer not to say"),
        *("This offender declined to make a last statement.", "The inmate declined to make a statement"),
        *("No last statement.", "No statement was given by the offender.", "Statement not recorded"),
    ]
    assert warnings_for([*placeholders, *ordinary(88)]) == [
        "12 of 100 texts (12%) are placeholders for a missing text; see notes.csv:1, notes.csv:2, notes.csv:3"
    ]


def test_what_people_write_is_no_placeholder():
    written = ["No.", "No, sir.", "I have no last words.", "None of this is your fault.", "He refused.", ":(", "😢", ""]
    assert [record.text for record in without_repeats(records_of(written))] == written


def test_copies_are_found_through_case_spacing_and_quotes():
    copies = [LONG, LONG.upper(), f"“{LONG}”", LONG.replace(" ", "\u00a0\n"), LONG.rstrip(".")]
    assert warnings_for([*ordinary(45), *copies]) == [
        "4 of 50 texts (8%) are identical to an earlier one; see notes.csv:46 (5 times)"
    ]
    assert [record.text for record in without_repeats(records_of([*copies, "N/A"]))] == [LONG]


@pytest.mark.parametrize(("times", "is_warned"), [(8, False), (40, True)])
def test_a_short_text_counts_only_when_it_fills_the_corpus(times, is_warned):
    assert bool(warnings_for(ordinary(100) + ["I love you."] * times + ["Thank you."] * 5)) == is_warned


def test_a_large_corpus_is_estimated_in_bounded_memory(monkeypatch):
    for name, size in {"_MOST_HASHES": 1000, "_MOST_TEXTS": 100, "_TEXTS_KEPT": 10}.items():
        monkeypatch.setattr(repeats, name, size)
    texts = ordinary(6000) * 2
    tracemalloc.start()
    [warning] = warnings_for(texts)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert re.match(r"about [56],\d+ of 12,000 texts", warning)
    assert peak < 400_000


@pytest.mark.parametrize(("command", "output"), [("annotate", "out.csv"), ("report", "out.html")])
def test_commands_warn_without_the_text(command, output):
    pd.DataFrame({"text": ordinary(10) + ["[deleted]"] * 5 + [LONG] * 5}).to_csv("posts.csv")
    printed = run(command, Path("posts.csv"), "--model", "rules", "-o", output).stderr
    assert "5 of 20 texts (25%) are placeholders" in printed
    assert "4 of 20 texts (20%) are identical" in printed
    assert "volunteers" not in printed
