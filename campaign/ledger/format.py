"""The log's hashes, salts and dice, as in docs/development/roll-log.md. Needs no Django.

Logs are kept for good: what these functions return for a given `VERSION` must never change.
"""

import hashlib
import hmac
import re
import struct
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import rfc8785

VERSION = 1
LAYERS = ("summary", "detail", "effects")

_CODE = re.compile(r"[a-z0-9_+-]*")


def canonical(value: Any) -> bytes:
    return rfc8785.dumps(value)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def commitment(salt: bytes, content: bytes) -> str:
    """A hash that commits to the content, and reveals nothing without the 32-byte salt."""
    return sha256(salt + content)


def derived_salt(secret: bytes, layer: str) -> bytes:
    """For Summary and Detail only. An open roll publishes its secret, so Effects may not use it."""
    return hmac.digest(secret, f"candil/1/salt/{layer}".encode(), "sha256")


class DerivedDice:
    """The dice of one entry: a function of its secret and of the sides asked for, nothing else."""

    def __init__(self, secret: bytes) -> None:
        self._numbers = self._stream(secret)
        self.thrown: list[dict[str, int]] = []

    @staticmethod
    def _stream(secret: bytes) -> Iterator[int]:
        for counter in count():
            block = hmac.digest(secret, b"candil/1/dice/" + counter.to_bytes(4), "sha256")
            yield from struct.unpack(">8I", block)

    def roll(self, sides: int) -> int:
        if not 1 <= sides <= 2**32:
            raise ValueError(f"no die has {sides} sides")
        # Numbers past the last whole multiple of `sides` would favour the low faces.
        limit = 2**32 - 2**32 % sides
        face = next(number for number in self._numbers if number < limit) % sides + 1
        self.thrown.append({"sides": sides, "face": face})
        return face


def without_text(value: Any, keep: Callable[[str], str]) -> Any:
    """Replaces each `{"text": ...}` in a layer with `{"words": keep(text)}`.

    Raises ValueError for a float, or for a string that is not a code: free text that reached the
    chain could never be withheld or struck out.
    """
    if isinstance(value, dict):
        if value.keys() == {"text"}:
            return {"words": keep(value["text"])}
        if value.keys() == {"words"}:
            raise ValueError("a lone `words` key would be read back as wrapped text")
        return {without_text(key, keep): without_text(item, keep) for key, item in value.items()}
    if isinstance(value, list):
        return [without_text(item, keep) for item in value]
    if isinstance(value, float) or (isinstance(value, str) and not _CODE.fullmatch(value)):
        raise ValueError("the log takes only codes, whole numbers and wrapped text")
    return value


def with_text(value: Any, find: Callable[[str], str]) -> Any:
    """Replaces each `{"words": hash}` in a layer with the plain string `find(hash)`."""
    if isinstance(value, dict):
        if value.keys() == {"words"}:
            return find(value["words"])
        return {key: with_text(item, find) for key, item in value.items()}
    if isinstance(value, list):
        return [with_text(item, find) for item in value]
    return value
