"""What counts as a word. Both databases index these, so both find the same posts."""

import re
import unicodedata
from dataclasses import dataclass

LONGEST = 60  # letters of a word that count
SHORTEST_PREFIX = 3

_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI")
_QUOTED = re.compile(r'["“”„«»]([^"“”„«»]*)["“”«»]')


def _simplest(letter: str) -> str:
    kind = unicodedata.category(letter)
    if kind in ("Mn", "Me", "Cf"):
        return ""
    if kind == "So" or unicodedata.name(letter, "").startswith(_UNSPACED):
        return f" {letter} "
    return letter if kind[0] in "LMN" else " "


class _Folding(dict[int, str]):
    """For `str.translate`: drops accents and case, and puts a space between words."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", chr(code)).casefold().translate(_UNACCENTED)
        folded = "".join(map(_simplest, letters))
        if len(self) < 10_000:
            self[code] = folded
        return folded


FOLDING = _Folding()


def words_of(text: str) -> list[str]:
    return [word[:LONGEST] for word in text.translate(FOLDING).split()]


def document_words(*texts: str) -> str:
    """The value of `Document.words`.

    A bar between texts stops a phrase from matching across them.
    """
    return "|".join(" ".join(["", *words_of(text), ""]) for text in texts)


@dataclass(frozen=True)
class Term:
    """A word's prefix, or a phrase of whole words."""

    words: tuple[str, ...]
    is_prefix: bool = False

    @property
    def needle(self) -> str:
        """What the stored words contain, if they match."""
        return " " + " ".join(self.words) + ("" if self.is_prefix else " ")

    @property
    def parts(self) -> list["Term"]:
        return [Term((word,), self.is_prefix) for word in self.words]


def parse(query: str) -> list[Term]:
    """Parses a query.

    Paired quotation marks are the only syntax, and a post must match every term.
    """
    terms = []
    for place, piece in enumerate(_QUOTED.split(query)):
        words = words_of(piece)
        if place % 2 == 0:
            terms += [Term((word,), len(word) >= SHORTEST_PREFIX) for word in words]
        elif words:
            terms.append(Term(tuple(words)))
    return list(dict.fromkeys(terms))
