"""Write the table of word scores into a folder, from the English seeds and the bundled vectors."""

import sys
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_suicide_sent.arrays import unit_rows
from spacy_suicide_sent.text.lexicon import common_vectors, word_list
from spacy_suicide_sent.words.fitting import ScoreSettings, polarities
from spacy_suicide_sent.words.scores import SHIPPED_TABLE
from spacy_suicide_sent.words.seeds import Seeds
from spacy_suicide_sent.words.vectors import WordVectors

if __name__ == "__main__":
    vectors = WordVectors(list(word_list("common")), unit_rows(common_vectors()))
    scores, seeds = polarities(vectors, Seeds.read().signs, ScoreSettings.neighbours, antonyms=True)
    lines = (
        f"{word}\t{score:.3f}\t{seed}\n"
        for word, score, seed in zip(vectors.words, scores, seeds, strict=True)
        if score and (word == seed or word not in STOP_WORDS)
    )
    Path(sys.argv[1], SHIPPED_TABLE.name).write_text("".join(lines), encoding="utf-8")
