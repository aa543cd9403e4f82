"""Numbered keys, such as `w2`, under which a sheet keeps its wounds and weapons."""

from collections.abc import Iterable


def in_order(keys: Iterable[str]) -> list[str]:
    """Keys such as `w2` and `w10` by their number. Stored JSON keeps no order of its own."""
    return sorted(keys, key=lambda key: (len(key), key))


def next_key(prefix: str, taken: Iterable[str]) -> str:
    numbers = [int(key.removeprefix(prefix)) for key in taken if key.startswith(prefix)]
    return f"{prefix}{max(numbers, default=0) + 1}"
