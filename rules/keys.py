"""Numbered keys, such as `w2`, under which a sheet keeps its wounds and weapons."""

from collections.abc import Iterable
from string import ascii_lowercase


def sorted_keys(keys: Iterable[str]) -> list[str]:
    """Sorts keys such as `w2` and `w10` by number. Stored JSON does not keep their order."""
    return sorted(keys, key=lambda key: (len(key), key))


def next_key(prefix: str, taken: Iterable[str], used: int = 0) -> str:
    """Returns a new key. Pass the highest number ever given as `used`, so that none is reused."""
    numbers = [int(key.removeprefix(prefix)) for key in taken if key.startswith(prefix)]
    return f"{prefix}{max([used, *numbers]) + 1}"


def number_of(key: str) -> int:
    return int(key.lstrip(ascii_lowercase))
