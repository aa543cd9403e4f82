"""Translates the terms of a stored declaration, which are in the language of whoever made it."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from django.conf import settings
from django.utils import translation
from django_stubs_ext import StrOrPromise

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def _pattern(label: str) -> re.Pattern[str]:
    parts = _PLACEHOLDER.split(label)
    return re.compile(
        "".join(f"(?P<{part}>.+)" if n % 2 else re.escape(part) for n, part in enumerate(parts))
    )


class Terms:
    """Lazily translated labels, each of which is recognised in any language.

    A placeholder named in `nested` holds another term. Any other holds a name, which is kept.
    When a label is reworded, its old spelling goes in `formerly`, since stored texts keep it.
    """

    def __init__(
        self,
        labels: Iterable[StrOrPromise],
        nested: Mapping[str, "Terms"] | None = None,
        formerly: Mapping[str, StrOrPromise] | None = None,
    ) -> None:
        self.labels, self.nested, self.formerly = tuple(labels), nested or {}, formerly or {}

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], StrOrPromise]]:
        spellings = dict(self.formerly)
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                spellings |= {str(label): label for label in self.labels}
        return [(_pattern(spelling), label) for spelling, label in spellings.items()]

    def knows(self, term: str) -> bool:
        return any(pattern.fullmatch(term) for pattern, _label in self._patterns)

    def translate(self, term: str) -> str:
        """The term in the active language, or as it is if it is none of these."""
        for pattern, label in self._patterns:
            if found := pattern.fullmatch(term):
                return str(label) % {
                    key: self.nested[key].translate(value) if key in self.nested else value
                    for key, value in found.groupdict().items()
                }
        return term
