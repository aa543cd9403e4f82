"""Translation functions for sentences that name a character.

Spanish changes the word before some names: «al vigía» for «a El vigía», «e Inés» for «y Inés».
These functions are Django's, except that `%` makes those changes beside a name's placeholder.
Nothing else in the sentence is touched, so what users typed stays as it is.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, cast

from django.utils import translation
from django.utils.functional import lazy
from django_stubs_ext import StrPromise

NAMES = ("name", "names", "victim", "victims", "target", "actor", "patient")
JOINING_WORD = r"(?<!\w)((?i:a|de|y|o|con|contra|en|para|por)) "

_PLACEHOLDER = re.compile(rf"{JOINING_WORD}%\(({'|'.join(NAMES)})\)s")
# Before a capital, as in «El Hadji», the article is part of a proper name, and stays.
_DESCRIPTION = re.compile(r"(?:[Ee]l|La|Los|Las|Una?) [a-záéíóúñ]")
# The sound /i/, but not the /j/ of «Hierro», «Iago» or «Yolanda».
_STARTS_WITH_I = re.compile(r"h?í|(?:h?i|y)(?![aeiouáéíóú])|ian\b", re.IGNORECASE)
_STARTS_WITH_O = re.compile(r"h?[oó]", re.IGNORECASE)


def is_spanish() -> bool:
    return translation.get_language() == "es"


def before_name(word: str, name: str) -> str:
    """A Spanish preposition or conjunction and the name that follows it."""
    if _DESCRIPTION.match(name):
        name = name[0].lower() + name[1:]
        if word.lower() in ("a", "de") and name.startswith("el "):
            return f"{word}l {name.removeprefix('el ')}"
    elif word in ("y", "Y") and _STARTS_WITH_I.match(name):
        word = "e" if word == "y" else "E"
    elif word in ("o", "O") and _STARTS_WITH_O.match(name):
        word = "u" if word == "o" else "U"
    return f"{word} {name}"


class _Sentence(str):
    def __mod__(self, values: Mapping[str, Any]) -> str:
        def fill(found: re.Match[str]) -> str:
            return before_name(found[1], str(values[found[2]])).replace("%", "%%")

        return _PLACEHOLDER.sub(fill, self) % values

    def __str__(self) -> str:
        return self  # so that `str(lazy_sentence) % values` is inflected too


@lru_cache(maxsize=4096)
def needs_grammar(spanish: str) -> bool:
    return _PLACEHOLDER.search(spanish) is not None


def _inflecting(text: str) -> str:
    return _Sentence(text) if needs_grammar(text) and is_spanish() else text


def gettext(message: str) -> str:
    return _inflecting(translation.gettext(message))


def ngettext(singular: str, plural: str, number: int) -> str:
    return _inflecting(translation.ngettext(singular, plural, number))


gettext_lazy = cast(Callable[[str], StrPromise], lazy(gettext, str))


def join_names(names: Iterable[object]) -> str:
    """A list for the middle of a sentence: “Ana, Ben and Inés”."""
    listed = [str(name) for name in names]
    if len(listed) < 2:
        return "".join(listed)
    values = {"others": ", ".join(listed[:-1]), "name": listed[-1]}
    return gettext("%(others)s and %(name)s") % values
