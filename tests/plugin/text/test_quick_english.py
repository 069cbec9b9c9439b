import random

import spacy
from spacy.lang.en import English

from spacy_suicide_sent.text.quick_english import QuickEnglish

WORDS = "a word Jane NO é я 5 99 km mg am US C A F s 's n't can't e.g. Mr. www. .com http://".split()
PARTS = [*WORDS, *'$£%°.,!?:;()"’-/+~=<_*…😢 \n', "..", "--", ":)", "<3"]


def test_it_gives_spacys_own_tokens_and_still_does_once_saved():
    draw = random.Random(0)
    text = " ".join("".join(draw.choices(PARTS, k=draw.randint(1, 5))) for _ in range(4000))
    quick = QuickEnglish()
    quick.to_disk("saved")
    expected, *found = ([token.text for token in nlp(text)] for nlp in (English(), quick, spacy.load("saved")))
    assert found == [expected, expected]
