"""What an earlier release saved must open and predict the same. Never remake the files in tests/data."""

import json

import pytest
from conftest import ROOT, pipeline, results_of

from spacy_suicide_sent.authors.screening.model import ScreeningModel
from spacy_suicide_sent.authors.screening.screener import Screener

TEXT = "Dear Jane,\nI love you. Please give my $5 to Bill. I am not afraid, and she is sorry. Thank you. So gloomsome."


def predictions(folder):
    found = {}
    for system in ("tuned", "paper-3"):
        for number, (_, labels, scores, _) in enumerate(results_of(pipeline(model=str(folder / system))(TEXT))):
            found[f"{system} {number}: {' '.join(labels)}"] = sum(scores.values())
    found["words"] = pipeline("suicide_sent_word_scores", table=str(folder / "words"))(TEXT)._.cognitive_score
    style = pipeline("suicide_sent_style")
    style.get_pipe("suicide_sent_style").from_disk(folder / "style")
    found |= {name: style(TEXT)._.style_markers[name] for name in ("feel", "self")}
    screener = Screener.resume(ScreeningModel.load(folder / "screening"), folder / "state.zip")
    return found | {"screening": screener.round([{"nick": "a", "content": "I feel so tired."}])[0]["score"]}


@pytest.mark.parametrize("folder", sorted((ROOT / "tests" / "data").glob("format-*")), ids=lambda folder: folder.name)
def test_each_format_version_still_predicts_the_same(folder):
    assert predictions(folder) == pytest.approx(json.loads((folder / "expected.json").read_text()), abs=1e-3)
