"""Posts of 150 words, in a made-up language in which a few words are common and most are rare."""

from itertools import accumulate, product
from random import Random

_SYLLABLES = [first + last for first, last in product("bdklmnrst", "aeiou")]
_PAIRS = [first + last for first, last in product(_SYLLABLES, repeat=2)]
WORDS = [pair + ending for ending in ("n", "res") for pair in _PAIRS]
Random(0).shuffle(WORDS)
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))  # Zipf's law

COMMON = WORDS[0]  # in nearly every post
RARE = WORDS[1500]  # in about one post in a hundred


def label(number: int) -> str:
    """The word with which a post opens, and which no other post has."""
    return f"Folio{number:07}"


def rest(number: int) -> str:
    """Three paragraphs with some emphasis, to follow a label."""
    words = Random(number).choices(WORDS, cum_weights=_WEIGHTS, k=149)
    for place in range(7, len(words), 25):
        marks = "*" * (1 + place % 2)
        words[place] = f"{marks}{words[place]}{marks}"
    return ".\n\n".join(" ".join(part) for part in (words[:49], words[49:99], words[99:])) + "."


def body(number: int) -> str:
    return f"{label(number)} {rest(number)}"
