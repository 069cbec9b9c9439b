import html
import random
import time
import unicodedata

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_suicide_sent.text.normalise import normalised
from spacy_suicide_sent.text.reading import read_words
from spacy_suicide_sent.text.repairs import repaired
from spacy_suicide_sent.text.tokenising import make_doc

BLANK = spacy.blank("en")


def seen(*texts):
    """The words that voters see, with "<start>" between sentences."""
    words = read_words([make_doc(BLANK, text) for text in texts])
    return words.forms(np.arange(len(words.key)))


def sentences(text):
    doc = BLANK(text)
    read_words([doc])
    return [span.text for span in doc.spans["sentences"]]


def restyled(text, a):
    return "".join(chr(ord(a) + ord(char) - ord("a")) if "a" <= char <= "z" else char for char in text)


APOSTROPHES = (
    "&#39; &#x27; &apos; &amp;#39; &amp;amp;#039; &rsquo; &#146; â€™ â\x80\x99 Ã¢â‚¬â„¢ ‚Äô вЂ™ ΓÇÖ \x92 \ufffd "
    "\ufffd\ufffd\ufffd <U+0092> <U+2019> <e2><80><99> \\u2019 \\xe2\\x80\\x99 "
    "\\' '' ? â?? í Õ ; ′ ＇ &acirc;&euro;&trade;"
).split(" ")
PAIRS = [
    *((f"I don{mark}t know. I{mark}m tired.", "I don't know. I'm tired.") for mark in APOSTROPHES),
    ("I tried.\n\n&amp;#x200B;\n\nI failed.", "I tried.\n\n\n\nI failed."),
    ("&gt; you matter\n\nI&nbsp;do not &amp; never did &lt;3", "you matter\n\nI do not & never did <3"),
    ("He said &quot;go.&quot; I went.", 'He said "go." I went.'),
    ("He said â€œgo.â€\x9d I went â€“ sadlyâ€¦", "He said “go.” I went – sadly…"),
    ("He said â€œgo.â€ I went.", "He said “go.” I went."),
    ("My fiancÃ©e left.Â\xa0I cried ðŸ˜¢", "My fiancée left. I cried 😢"),
    ("\x93Go\x94\x97he said\x85 so I went", "“Go”—he said… so I went"),
    ("My mom\ufffds \ufffdhelp\ufffd hurts", 'My mom\'s "help" hurts'),
    ("I **can't** go *on*. __Never__ ~~again~~ ***ever***.", "I can't go on. Never again ever."),
    ("**I love you.** _Forgive me._ *I tried.*", "I love you. Forgive me. I tried."),
    ("**This is the end", "This is the end"),
    ("## Goodbye\n\n> I am\n>> so sorry.", "Goodbye\n\nI am\nso sorry."),
    ("I [hate it](https://example.org/a_(b)) here. \\- \\*so\\* >!much!<", "I hate it here. - so much"),
    ("<p>I tried<br>I failed<br />\nI <b>give</b> up</p>", "\n\nI tried\nI failed\nI give up\n\n"),
    ('I <a href="https://example.org">love</a> you.&lt;br&gt;Bye', "I love you.\nBye"),
    ("I tried.\\n\\nit failed_x000D_\nBye", "I tried.\n\nit failed\r\nBye"),
    *((restyled("i want to die", a), "i want to die") for a in "𝐚𝓪𝚊ａⓐ"),
    ("ɪ ғᴇᴇʟ ʜᴏᴘᴇʟᴇss", "i feel hopeless"),
    ("Ｉ　ｔｒｉｅｄ．　Ｂｙｅ！", "I tried. Bye!"),
    ("I ﬁnd it diﬃcult", "I find it difficult"),
    ("My fiance\u0301e is h\u0336a\u0336p\u0336p\u0336y\u0336", "My fiancée is happy"),
    ("I feel hope\u200bless, worth\xadless and \u200elo\u2060st\ufe0f.", "I feel hopeless, worthless and lost."),
    ("I\u200bdon't\u200bwant\u200bthis.\u200bit hurts", "I don't want this. it hurts"),
    ("І wаnt tо diе, ѕо sοrry", "I want to die, so sorry"),
    ("i feel hope-\nless and worthless-\r\nness is all", "i feel hopeless and worthlessness is all"),
    ("i feel hope\xad\nless and self-\nhatred, use- less", "i feel hopeless and self-hatred, useless"),
    ("Pleeease, I am sooooo tired, tooo tired. NOOOO", "Please, I am so tired, too tired. NO"),
    ("I caaan't feeeel goood", "I can't feel good"),
    ("su*cide, d!e, k1ll, $uicide, su1c1d3, s.u.i.c.i.d.e", "suicide, die, kill, suicide, suicide, suicide"),
    ("I want to d*e! F*** this **sh*t**. I h@te my l1fe", "I want to die! Fuck this shit. I hate my life"),
    ("I want to kms", "I want to kill myself"),
    ("I h8 $elf-pity, I don&#39t want it 4ever", "I hate self-pity, I don't want it forever"),
    ("My freind is definately depresed and hoepless", "My friend is definitely depressed and hopeless"),
]


@pytest.mark.parametrize(("damaged", "clean"), PAIRS)
def test_damaged_text_reads_as_clean_text(damaged, clean):
    assert seen("Before.", damaged, "After.") == seen("Before.", clean, "After.")
    assert normalised(damaged) == normalised(clean)
    assert repaired(damaged).replace("’", "'") == clean


def test_slang_is_spelled_out_for_voters_but_stays_in_the_text():
    slang = "idk why ppl hate me rn tbh"
    assert seen(slang) == seen("i do not know why people hate me right now to be honest")
    assert repaired(slang) == slang


@pytest.mark.parametrize(
    "text",
    [
        "Tom & Jane owe AT&T $5 <3 at 5am, on the 1st, for B12 and an mp3.",
        "* milk\n* eggs\n5*3 is 15. See the note* and sign here: ____",
        "#1 is me >:( #sad\n>.< and 3 < 4 > 2",
        "Write to j@ne.com or see www.example.org/a_b_c now!Then stop!it hurts",
        "I walked 10 kms in World War III with my RN, a counsellor at the centre.",
        "My fiancé’s café in SÃO PAULO is naïve… ½ of it™",
        "Я не могу, а он с ней. Η ζωή. Kapı açık.",
        "It took months- she left. Pre- and post-war. Who?",
        "9:15 - I give up: nothing helps",
        "It is in C:\\notes and/or him\\her",
    ],
)
def test_clean_text_is_left_alone(text):
    assert repaired(text) == text


@pytest.mark.parametrize(
    "marked",
    [
        "**I love you.** |*Forgive me.*",
        "&gt; I tried&hellip; |It failed.&quot;",
        "I tried.<br>|It failed.",
        "[I tried.](https://example.org) |It failed.\n\n|## The end",
    ],
)
def test_sentences_hold_their_markup(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_hyphen_at_a_line_end_changes_no_boundary():
    text = "i have felt for a long while that it is hope-\nless and that nothing i do will ever change\nwhat they think"
    assert sentences(text) == [text]


def test_a_short_wrapped_line_is_one_sentence():
    assert seen("I do not\nwant to\ndie") == seen("I do not want to die")


def test_evidence_quotes_what_was_written():
    text = "Well, I don&#39;t want to **d!e** hope-\nless in a cafÃ©"
    words = read_words([BLANK(text)])
    positions = np.arange(1, len(words.key) - 1)
    quoted = dict(zip(words.forms(positions), words.offsets(positions, positions + 1).tolist(), strict=True))
    found = [text[slice(*quoted[form])] for form in ("not", "die", "hopeless", "café")]
    assert found == ["don&#39;t", "d!e", "hope-\nless", "cafÃ©"]


MESSAGES = ["are you coming", "no i have to stay late at work again so i will not", "i miss you and", "thank you"]


@pytest.mark.parametrize(
    "opening",
    [
        "3/4/24, 9:15 PM - {}: ",
        "3/4/24, 9:15\u202fpm - {}: ",
        "\u200e[3/4/24, 9:15:02\u202fPM] {}: ",
        "[04.03.24, 21:15:02] ~\u202f{}: ",
        "04/03/2024 à 21:15 - {}: ",
        "4/3/24, 9:15 p.\xa0m. - {}: ",
        "04/03/2024 9:15 da tarde - {}: ",
        "4.3.2024 klo 21.15 - {}: ",
        "2024/3/4 下午9:15 - {}: ",
        "2024. 3. 4. 오후 9:15 - {}: ",
        "[21:15, 04/03/2024] {}: ",
        "[21:15] <{}> ",
        "2024-03-04 21:15:02 {}: ",
        "21:15\t{}\t",
        "{} (9:15 PM): ",
    ],
)
@pytest.mark.parametrize("speakers", [("Ann", "Ben Lee", "my love", "my love"), ("+1 555 0100", "mum", "Ann", "Ben")])
def test_each_message_of_a_chat_starts_a_sentence(opening, speakers):
    lines = [opening.format(speaker) + message for speaker, message in zip(speakers, MESSAGES, strict=True)]
    assert sentences("\n".join(lines)) == lines
    assert seen("\n".join(lines)) == seen("\n\n".join(MESSAGES))


def test_a_chat_notice_continues_no_message():
    lines = ["3/4/24, 9:18 PM - Ann: i miss you and", "3/4/24, 9:19 PM - Ben left"]
    assert sentences("\n".join(lines)) == lines


CLEAN = (
    "Dear Jane,\nI can’t go on, and I’m so sorry. Don’t blame “them” & don’t cry! My fiancée knows why.\n\nI love you."
)
WORD_DAMAGE = [
    lambda word: word.encode().decode("latin-1"),
    lambda word: word.encode("cp1252").decode("latin-1"),
    lambda word: html.escape(word).encode("ascii", "xmlcharrefreplace").decode().replace("&", "&amp;"),
    lambda word: unicodedata.normalize("NFD", word),
    lambda word: restyled(word, "𝗮"),
    lambda word: word.replace("o", "о"),
    "\xad".join,
    "**{}**".format,
    "<i>{}</i>".format,
    "[{}](https://example.org)".format,
    str,
]


@pytest.mark.parametrize("seed", range(30))
def test_mixed_damage_reads_as_clean_text(seed):
    choose = random.Random(seed).choice
    lines = [" ".join(choose(WORD_DAMAGE)(word) for word in line.split()) for line in CLEAN.split("\n")]
    assert seen("\n".join(lines)) == seen(CLEAN)


SCRAPS = "I |a|Go|end|.|!| |\n|*|**|_|&amp;|&#46;|&hellip;|<br>|<b>|"
SCRAPS += "â€¦|â€œ|\x85|\u200b|\u0301|-\n|[|](/a)|\\|kms|[9:15] A: |ﬁ"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.sampled_from(SCRAPS.split("|")), max_size=14).map("".join), min_size=1, max_size=3))
def test_sentences_stay_in_order_and_the_text_unchanged(texts):
    docs = [BLANK(text) for text in texts]
    words = read_words(docs)
    assert words.sentences.pieces.token_bounds[-1] == sum(map(len, docs))
    for doc, text in zip(docs, texts, strict=True):
        spans = doc.spans["sentences"]
        edges = [edge for span in spans for edge in (span.start, span.end)]
        assert doc.text == text and edges == sorted(edges)
        assert all(span.text and span.text == span.text.strip() for span in spans)
    assert read_words(docs).key.tolist() == words.key.tolist()


@pytest.mark.parametrize(
    "run",
    [
        "&amp;",
        "*a ",
        "[a](/",
        "<a b=",
        "a\u0301\u0316",
        "\u0301",
        "Ã©",
        "a\u200b",
        "a*",
        "a-\n",
        "\\",
        "1:11 ",
        "о",
        "1",
        "^",
    ],
)
def test_a_long_run_takes_linear_time(run):
    started = time.process_time()
    repaired("9:15 kms k1ll " + run * 30_000)
    assert time.process_time() - started < 3
