"""Copies of sentences as hurried people type them, so that the models learn to read through the damage."""

import random
import re
from collections.abc import Callable

SLANG = {
    "you": "u",
    "your": "ur",
    "are": "r",
    "because": "bc",
    "people": "ppl",
    "really": "rly",
    "about": "abt",
    "please": "plz",
    "sorry": "sry",
    "thanks": "thx",
    "love": "luv",
    "and": "n",
    "with": "w",
    "what": "wat",
    "anymore": "nemore",
    "something": "smth",
    "though": "tho",
    "to": "2",
    "for": "4",
}
FILLERS = ("lol", "tbh", "ngl", "fr", "idk", "rn", "lmao", "man")
MASKS = {"a": "*@", "e": "*3", "i": "*1!", "o": "*0", "u": "*"}


def swapped(word: str, draw: random.Random) -> str:
    at = draw.randrange(1, len(word) - 1)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def shortened(word: str, draw: random.Random) -> str:
    at = draw.randrange(1, len(word))
    return word[:at] + word[at + 1 :]


def stretched(word: str, draw: random.Random) -> str:
    at = draw.randrange(1, len(word))
    return word[:at] + word[at] * draw.randint(1, 4) + word[at:]


def masked(word: str, draw: random.Random) -> str:
    vowels = [at for at, letter in enumerate(word[:-1]) if at and letter in MASKS]
    if not vowels:
        return word
    at = draw.choice(vowels)
    return word[:at] + draw.choice(MASKS[word[at]]) + word[at + 1 :]


TYPING: list[Callable[[str, random.Random], str]] = [swapped, swapped, shortened, shortened, stretched, masked]


def damaged(sentence: str, draw: random.Random) -> str:
    """One or two long words are mistyped, and the rest may lose its apostrophes or turn to slang."""
    words = sentence.split()
    long_words = [at for at, word in enumerate(words) if re.fullmatch(r"[a-z]{4,}[.,!?]?", word)]
    for at in draw.sample(long_words, min(len(long_words), 1 + (len(words) > 12))):
        letters = words[at].rstrip(".,!?")
        words[at] = draw.choice(TYPING)(letters, draw) + words[at][len(letters) :]
    if draw.random() < 0.4:
        words = [SLANG.get(word, word) if draw.random() < 0.6 else word for word in words]
    text = " ".join(words)
    if draw.random() < 0.4:
        text = re.sub("['’,]", "", text.lower()).rstrip(".") or text
        text += f" {draw.choice(FILLERS)}" if draw.random() < 0.25 else ""
    return text
