"""Whatever a file holds, our parsers give a result or an InputError."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_tools.corpus.docs import blank_pipeline
from corpus_tools.corpus.files import read_corpus
from spacy_suicide_sent.authors.markers import StyleCounter
from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.rules.files import read_rule_files
from spacy_suicide_sent.rules.rule_set import RuleSet
from spacy_suicide_sent.text.reading import read_words

TEXT = "I like a kind of go.\n\nGo on , a a"
PARTS = {
    "con": ['c="', 'go"', '"', " 1:0", " 3:9", " 0:0", "||", 'e="love"', 'e=" "', "\n", "\r", "٣", "é"],
    "inline": [" <e = ", '"love"', '" "', ">", "go", "\n", "\r", "\x85", "<e", "\ufeff"],
    "dic": ["a", "kind", " of", "*", "\t", " ", "1", "2", "\n", "%", "(1)", "(i)", "<of>", "/", "-", "'", "²", "\t1\n"],
    "dicx": ["a", " of", "*", ",", ";", '"', "X", "1e999", "0.5", "\n", "\r", "-", "\0"],
    "pattern": [*'()[]|?_!@~/" ', "go ", "a ", "(?=", "(?!", "{0,2}", "{0,0}", "~2 ", "/VB", "<start> ", "<end> ", "²"],
    "toml": [
        "[[rule]]\n",
        "[classes]\n",
        "id=",
        "label=",
        "patterns=",
        "unless=",
        '"go"\n',
        "1\n",
        "[]\n",
        "{}\n",
        '" "\n',
    ],
}


def parse(kind, content, folder):
    def file(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    with suppress(InputError):
        if kind == "con":
            file("a.con", content)
            read_corpus(file("a.txt", TEXT))
        elif kind == "inline":
            read_corpus(file("b.txt", content))
        elif kind in ("dic", "dicx"):
            header = "%\n1\tx\n2\ty\n%\n" if kind == "dic" else "term,x\n"
            StyleCounter.of("xx", [file(f"a.{kind}", header + content)]).counts([TEXT, "a"])
        else:
            rule = (
                f'[[rule]]\nid = "a"\nlabel = "x"\npatterns = {json.dumps(content)}' if kind == "pattern" else content
            )
            words = read_words([blank_pipeline()(TEXT)])
            hits = RuleSet(read_rule_files(file("a.toml", rule))).find(words)
            words.offsets(hits.start, hits.end)


@pytest.mark.parametrize("kind", PARTS)
@given(st.data())
def test_random_syntax(kind, data):
    with tempfile.TemporaryDirectory() as folder:
        parse(kind, "".join(data.draw(st.lists(st.sampled_from(PARTS[kind]), max_size=12))), Path(folder))
