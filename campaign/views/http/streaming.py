from collections.abc import Iterator
from typing import TypeVar

from django.utils import timezone, translation

Chunk = TypeVar("Chunk", str, bytes)


def localised(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Keeps the request's language and time zone for a stream, which another thread writes."""
    language, zone = translation.get_language(), timezone.get_current_timezone()

    def take() -> Chunk | None:
        with translation.override(language), timezone.override(zone):
            return next(chunks, None)

    return iter(take, None)
