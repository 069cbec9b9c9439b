"""Fills a rule file's word classes from WordNet, when rules are written. Running them needs no WordNet."""

import json
import re

from spacy_suicide_sent.errors import InputError
from spacy_suicide_sent.extras import require

_MARKED_CLASS = re.compile(r"(?P<name>\s*\w+)\s*=\s*\[.*\]\s*# wordnet:(?P<senses>.*)")


def synonyms(senses: list[str]) -> list[str]:
    """The words of senses such as `afraid.a.01` and of similar adjectives, less those written as `-word`.

    `^sense` stands for its antonyms.
    """
    require("wordnet", "nltk")
    from nltk.corpus import wordnet
    from nltk.corpus.reader.wordnet import WordNetError

    words: set[str] = set()
    for name in senses:
        if name.startswith("-"):
            continue
        try:
            sense = wordnet.synset(name.removeprefix("^"))
        except (WordNetError, ValueError, KeyError):
            raise InputError(f'"{name}" is not a WordNet sense such as afraid.a.01') from None
        except LookupError:
            raise InputError("WordNet's data is missing: python -m nltk.downloader wordnet") from None
        if name.startswith("^"):
            words.update(antonym.name() for lemma in sense.lemmas() for antonym in lemma.antonyms())
            continue
        similar = sense.similar_tos() if sense.pos() == "a" else []
        words.update(word for related in (sense, *similar) for word in related.lemma_names())
    return sorted(word.lower().replace("_", " ") for word in words if f"-{word}" not in senses)


def expand(source: str, name: str) -> str:
    """A rule file's text, with each class that ends in `# wordnet: SENSES` filled."""
    lines = source.split("\n")
    for number, line in enumerate(lines):
        if match := _MARKED_CLASS.fullmatch(line):
            senses = match["senses"].split()
            try:
                words = json.dumps(["|".join(synonyms(senses))])
            except InputError as error:
                raise InputError(f"{name}:{number + 1}: {error}") from None
            lines[number] = f"{match['name']} = {words}  # wordnet: {' '.join(senses)}"
    return "\n".join(lines)
