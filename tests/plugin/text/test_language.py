import subprocess
import sys

import pytest
import spacy

from spacy_suicide_sent.text.language import is_not_english, not_english
from spacy_suicide_sent.text.reading import read_words

BLANK = spacy.blank("en")

FOREIGN = """Te quiero mucho.|Lo siento.|Je veux mourir.|Ich will sterben.|Non ce la faccio più.
Quiero morir.|No puedo más.
TE QUIERO MUCHO|Adiós mamá.|Ti amo.|Eu te amo|Não aguento mais.|Ik wil dood|Es tut mir leid.|Je t'aime.|Ich liebe dich
Je suis désolée, Marie.|Jag orkar inte mer.|Nie chcę już żyć.|Seni çok seviyorum.|Aku ingin mati.|Mahal kita.
Tôi xin lỗi.|mujhe jeena nahi hai|Me siento muy solo.|Mi dispiace.|Ich kann nicht mehr.|Прости.|Я тебя люблю|我想死
もう疲れた。|미안해|أنا آسف|मैं थक गया हूँ|Σ' αγαπώ.|AdiÃ³s, mamÃ¡.""".replace("\n", "|").split("|")
ENGLISH = """Dont stop.|No.|Help me.|Let me die.|So sad.|Me too.|Goodbye.|Adios.|Love, Иван|Maria de la Cruz|JOSÉ GARCÍA
Okonkwo Adebayo|Иван Петров|Dear Siobhán,|Sorry, Nguyễn.|lmaoo smh fr|hahaha ughh|idk tbh|Im soo sory|i wnat 2 dye|xoxo
bruh ngl sus|asdf jkl|😢😢
¯\\_(ツ)_/¯|ಠ_ಠ|555-0142|https://example.org/que/por/una|sertraline, citalopram|My fiancée, José.
Anhedonia, dysphoria, suicidality.|I want to die, mi amor.
Deja vu again.|𝐢 𝐰𝐚𝐧𝐭 𝐭𝐨 𝐝𝐢𝐞|І wаnt tо diе|Unlovable, friendless.
No hope.|It gnaws at me.|So, um...|Am so alone|ily ma|Et cetera.|Los Angeles, CA|ya me 2""".replace("\n", "|").split(
    "|"
)


def marks(*texts):
    return not_english(read_words([BLANK(text) for text in texts])).tolist()


@pytest.mark.parametrize("text", FOREIGN)
def test_a_short_foreign_sentence_is_marked(text):
    assert marks(text) == [True] and is_not_english(text)
    assert marks(f"I have tried for so long.\n\n{text}\n\nGive the keys to Ann.") == [False, True, False]


@pytest.mark.parametrize("text", ENGLISH)
def test_names_slang_and_short_english_are_not(text):
    assert marks(text) == [False] and not is_not_english(text)


def test_the_batch_changes_nothing():
    assert marks(*FOREIGN, "", *ENGLISH) == [True] * len(FOREIGN) + [False] * len(ENGLISH)


def test_a_lone_word_takes_the_language_of_its_text():
    assert marks("Ya no puedo más. Perdón. No. I love you. Te quiero mucho.") == [True, True, True, False, True]


def test_a_whole_text_is_judged_by_all_of_it():
    english, spanish = "I have tried for so long. ", "Ya no puedo seguir con esta vida. "
    assert is_not_english(english * 20 + spanish * 200) and not is_not_english(spanish * 20 + english * 200)
    assert not is_not_english("")


def test_plain_english_loads_no_library():
    program = """
import sys, spacy
from spacy_suicide_sent.text import language, reading
language.not_english(reading.read_words([spacy.blank("en")("Dear Zoë,\\nDont stop. I’m sorry.\\nOkonkwo")]))
assert not {"py3langid", "ftfy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
