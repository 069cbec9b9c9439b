import math
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import spacy
from conftest import EXAMPLES, pipeline, run
from hypothesis import given
from hypothesis import strategies as st

from spacy_suicide_sent.authors.groups import compare_groups, critical_distance, segments
from spacy_suicide_sent.authors.markers import StyleCounter
from spacy_suicide_sent.authors.transformer import StyleMarkers
from spacy_suicide_sent.errors import InputError

STYLE = pipeline("suicide_sent_style")
DIC = """%
1\tpron (Pronouns)
\t02\tfeel
3   liking
4\tfiller
%
i\t1

hap*\t\t2
happi*\t3
happily 4
kind\t<of>4/3
like\t(01)3/4
so very happy\t3
so very\t4
sad 2
sad\t3
"""


def counted(text, name="mine.dic", content=DIC):
    Path(name).write_text(content, encoding="utf-8")
    counter = StyleCounter.of("xx", [name])
    counts = dict(zip(counter.count_names, counter.counts([text])[0], strict=True))
    return {name: counts[name] for name in counter.dictionaries[1].categories if counts[name]}


def test_markers_by_hand():
    markers = STYLE("I don’t sleep, and I'm completely worn-out... Mr. Lee is kind of sad 😢")._.style_markers
    counts = {"first_singular": 2, "negation": 1, "conjunction": 1, "absolutist": 1, "long_words": 1, "comma": 1}
    counts |= {"period": 4, "apostrophe": 2, "emoji": 1, "downtoner": 1, "auxiliary": 3, "dash": 0}
    assert {name: markers[name] for name in counts} == pytest.approx({k: 100 * n / 14 for k, n in counts.items()})
    assert (markers["word_count"], markers["words_per_sentence"], markers["type_token_ratio"]) == (14, 7, 100)


def test_lexical_diversity_forgets_distant_words():
    markers = STYLE(" ".join([f"w{i}" for i in range(60)] * 2 + ["w59"] * 5))._.style_markers
    assert (markers["type_token_ratio"], markers["lexical_diversity"]) == (48, 96)


def test_no_words_give_undefined_markers():
    markers = STYLE(" ?")._.style_markers
    assert markers.pop("word_count") == 0 and all(map(math.isnan, markers.values()))


def test_russian():
    nlp = spacy.blank("ru")
    nlp.add_pipe("suicide_sent_style")
    markers = nlp("Я не могу спать, и её нет")._.style_markers
    assert [round(markers[name] * 0.07) for name in ("first_singular", "third_singular", "negation", "verb")] == [
        1,
        1,
        2,
        2,
    ]
    assert list(markers) == list(STYLE("")._.style_markers)


@given(
    st.lists(
        st.lists(st.sampled_from(["kind", "of", " ", "\n", "I", "'", ".", "-", "é"]) | st.text(max_size=2)).map(
            "".join
        ),
        min_size=1,
        max_size=4,
    )
)
def test_the_component_and_the_transformer_agree_whatever_the_batch(texts):
    one_by_one = [list(STYLE(text)._.style_markers.values()) for text in texts]
    np.testing.assert_array_equal(StyleMarkers().fit_transform(texts), one_by_one)


def test_the_command_keeps_every_row_in_order():
    run("style", EXAMPLES / "posts.csv", "-o", "style.csv")
    table = pd.read_csv("style.csv")
    assert table["id"].tolist() == [f"p{i}" for i in range(1, 13)] and table["author"][0] == "wren"
    assert table["first_singular"][3] == pytest.approx(100 * 2 / 14, abs=1e-3) and pd.isna(table["pronoun"][11])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Happy happiness happily", {"feel": 1, "liking": 1, "filler": 1}),
        ("so very happy, so very glad", {"liking": 1, "filler": 1}),
        ("so, very happy", {"feel": 1}),
        ("I like it, like", {"pron": 1, "liking": 1, "filler": 1}),
        ("kind of kind kind", {"filler": 1, "liking": 2}),
        ("sad", {"feel": 1, "liking": 1}),
    ],
)
def test_dic_files(text, expected):
    assert counted(text) == expected


IN_CONTEXT = """%
1\tliking
2\tself
3\tfiller
53\tdiscrep
%
i\t2
would\t53
like\t3
(i) like\t1
(53) like*\t1
(did not) like\t53
kind (of)\t3
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I like it", {"self": 1, "liking": 1}),
        ("I would like, like", {"self": 1, "discrep": 1, "liking": 1, "filler": 1}),
        ("Would likely", {"discrep": 1, "liking": 1}),
        ("did not like; not like", {"discrep": 1, "filler": 1}),
        ("like kind of kind", {"filler": 2}),
        ("53 like", {"filler": 1}),
    ],
)
def test_a_neighbour_in_brackets_counts_for_itself(text, expected):
    assert counted(text, content=IN_CONTEXT) == expected


def test_neighbours_in_a_dicx_file_and_a_saved_pipeline():
    content = "DicTerm,liking,self\n(i) like,X,\ni,,X\n"
    assert counted("I like it, like", "mine.dicx", content) == {"liking": 1, "self": 1}
    pipeline("suicide_sent_style", dictionaries=["mine.dicx"]).to_disk("saved")
    assert spacy.load("saved")("I like")._.style_markers["liking"] == 50


@pytest.mark.parametrize(
    ("damaged", "clean"),
    [
        ("I miss Mum &amp; Dad.\n\n&amp;#x200B;\n\nI am tired.", "I miss Mum & Dad.\n\nI am tired."),
        ("I donâ€™t know, I can´t, I won&#39;t", "I don't know, I can't, I won't"),
        ("I am **not at all** [happy](https://example.org)", "I am not at all happy"),
        ("I feel 𝐬𝐚𝐝 and al\u00adone", "I feel sad and alone"),
        ("It is hope-\nless", "It is hopeless"),
        ("Sooooo saaaad, I h*te it", "So sad, I hate it"),
    ],
)
def test_damage_changes_no_marker(damaged, clean):
    assert STYLE(damaged)._.style_markers == STYLE(clean)._.style_markers


def test_decomposed_letters_in_text_and_dictionary():
    text = "Мой друг всё ещё один, я её люблю"
    composed, decomposed = StyleMarkers("ru").fit_transform([text, unicodedata.normalize("NFD", text)])
    assert composed.tolist() == decomposed.tolist()
    assert counted("café", content=unicodedata.normalize("NFD", "%\n1 place\n%\ncafé 1")) == {"place": 1}


def test_an_earlier_text_changes_no_marker():
    nlp = pipeline("suicide_sent_style")
    nlp("ten PERCENT of it")
    assert nlp("I have no MONEY.")._.style_markers == STYLE("I have no money.")._.style_markers


def test_dicx_files():
    content = "\ufeffsep=;\r\nDicTerm;calm;low;\r\nat peace;X;\r\nsad*;;0,5\r\n"
    assert counted("Sadly at peace", "mine.dicx", content) == {"calm": 1, "low": 0.5}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dic", "1 x\n", "a.dic:1"),
        ("a.dic", "%\n1 x\n%\nword\t7", "a.dic:4: there is no category 7"),
        ("a.dic", "%\n1 x\n%\n\nword", "a.dic:5: expected a term"),
        ("a.dicx", "term,x\n(53) like,X", "a.dicx:2: there is no category 53"),
        ("a.toml", "[classes]\nmine = [1]", "a.toml: classes: mine 1: must be a string"),
        ("a.toml", "[class]\nmine = 'a'", 'a.toml: unknown key "class"'),
        ("a.dicx", 'term,x\n"word,X\nother",X', "a.dicx:2: a quotation mark"),
        ("a.dicx", "term,x\n", "a.dicx: no term"),
        ("a.dicx", "term,x\nword,maybe", "a.dicx:2"),
        ("a.dicx", "term,x\n\0", "a.dicx:2: not UTF-8 text"),
    ],
)
def test_bad_dictionaries(name, content, message):
    with pytest.raises(InputError, match=message):
        counted("", name, content)


def test_a_saved_pipeline_outlives_its_dictionary():
    counted("")
    pipeline("suicide_sent_style", dictionaries=["mine.dic"]).to_disk("saved")
    Path("mine.dic").unlink()
    assert spacy.load("saved")("I like")._.style_markers["liking"] == 50


def test_segments_keep_every_word():
    assert [len(part.split()) for part in segments("word " * 650)] == [200, 200, 250]
    assert segments("few words") == ["few words"] and segments("?") == []


@pytest.mark.extras
def test_empath_ignores_case_and_punctuation():
    nlp = pipeline("suicide_sent_style", empath=True)
    assert nlp("Sad. Table")._.style_markers["empath_sadness"] == 50


@pytest.mark.extras
def test_each_dropped_marker_has_its_reason():
    random, positive = np.random.default_rng(1), np.arange(2000) < 1000
    columns = {
        "kept": random.normal(10 + positive, 1),
        "rare": (random.random(2000) < 0.3) * (1.0 + positive),
        "same": np.tile(random.normal(10, 1, 1000), 2),
        "skewed": random.exponential(1 + positive),
    }
    rows = {
        row["marker"]: row for row in compare_groups(np.column_stack(list(columns.values())), positive, list(columns))
    }
    assert [rows[name]["dropped"][:13] for name in columns] == ["", "zero in over ", "no difference", "not normal by"]
    assert rows["kept"]["hedges_g"] == pytest.approx(1, abs=0.1) and rows["kept"]["cliffs_delta"] > 0.45
    assert rows["skewed"]["kruskal_p_corrected"] > rows["skewed"]["kruskal_p"]
    assert not compare_groups(columns["skewed"][:, None], positive, ["skewed"], normality=False)[0]["dropped"]
    assert round(critical_distance(1000), 3) == 0.033
