from pathlib import Path

import pytest
from conftest import run

from corpus_tools import read_histories
from corpus_tools.corpus.histories import HistoryOptions
from spacy_suicide_sent.errors import InputError


def table(content):
    Path("posts.csv").write_text(content, encoding="utf-8")
    return "posts.csv"


def subject(path, name, text="Off to the allotment."):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(
        f"<INDIVIDUAL><ID>{name}</ID><WRITING><TITLE>Hi</TITLE><TEXT>{text}</TEXT></WRITING></INDIVIDUAL>"
    )


@pytest.mark.parametrize(
    ("one", "other"), [("wren", "Wren"), ("wren", "u/wren"), ("a b", "ab"), ("wren", "wren."), ("wren", "wren\u200b")]
)
def test_names_that_are_nearly_the_same_need_a_choice(one, other):
    posts = table(f"author,label,text\n{one},0,One.\n{other},0,Two.\n")
    assert "posts.csv:3: this author's name differs only" in run("groups", posts, status=1).stderr
    for choice, expected in [("merge", [["One.", "Two."]]), ("separate", [["One."], ["Two."]])]:
        histories = read_histories(posts, options=HistoryOptions(similar_authors=choice))
        assert [history.writings for history in histories] == expected


def test_reddit_posts():
    posts = table("author,title,selftext\na,Alone,I miss her.\na,Scared,[removed]\na,Thanks,\n[deleted],Hi,Bye.\n")
    with pytest.warns(UserWarning, match="left out 1 post.*posts.csv:5"):
        [history] = read_histories(posts)
    assert history.writings == ["Alone\n\nI miss her.", "Scared", "Thanks"]


def test_a_missing_label_is_not_the_other_class():
    posts = table("author,label,text\na,1.00,One.\nb,NA,Two.\nc,2,Three.\n")
    assert [history.label for history in read_histories(posts, options=HistoryOptions(positive="1"))] == [1, None, 0]


def test_a_title_joins_any_text():
    assert read_histories(table("author,title,text\na,Alone,I miss her.\n"))[0].writings == ["Alone\n\nI miss her."]


@pytest.mark.parametrize(("second", "message"), [("inf", "give the order"), ("2020-01-31", "some by date")])
def test_an_order_that_cannot_be_sorted(second, message):
    with pytest.raises(InputError, match=f"posts.csv:3: .*{message}"):
        read_histories(table(f"author,order,text\na,1,One.\na,{second},Two.\n"))


@pytest.mark.parametrize(
    ("positive", "negative"), [("pos", "neg"), ("Positive_examples_anonymous_chunks/chunk_1", "negative_examples")]
)
def test_erisk_labels_come_from_the_folders(positive, negative):
    subject(f"erisk/{positive}/s1.xml", "s1", "[removed]")
    subject(f"erisk/{negative}/s2.xml", "s2")
    for inputs in (["erisk"], Path("erisk").iterdir()):
        histories = {history.author: history for history in read_histories(*inputs)}
        assert (histories["s1"].label, histories["s2"].label, histories["s1"].writings) == (1, 0, ["Hi"])
    Path("erisk/Golden_Truth.TXT").write_text("s1 0\ns2 0\n")
    with pytest.raises(InputError, match="two labels"):
        read_histories("erisk")


def test_a_folder_above_the_input_gives_no_label():
    subject("pos/erisk/s1.xml", "s1")
    assert read_histories("pos/erisk")[0].label is None


def test_two_subjects_in_one_file_are_not_merged():
    Path("both.xml").write_text("<ALL><INDIVIDUAL><ID>a</ID></INDIVIDUAL>\n<INDIVIDUAL><ID>b</ID></INDIVIDUAL></ALL>")
    with pytest.raises(InputError, match=r"both\.xml:2: a second ID"):
        read_histories("both.xml")
