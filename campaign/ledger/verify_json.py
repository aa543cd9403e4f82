"""JSON for the verifier, in and out.

Each way has a strict function, which decides, and a short cut in C for what Candil itself writes.
A short cut is taken only where the two must agree. tests/fuzz/test_log.py compares them.
"""

import json
import re
from contextlib import suppress
from typing import Any, NoReturn

import msgspec

from campaign.ledger import format
from campaign.ledger.verify_errors import VerificationError, require

UNDECODED = re.compile("[\ud800-\udfff]")

# Digits become 0, and whatever can precede a number becomes a colon.
_OUTLINE = bytes.maketrans(b"123456789,[-", b"000000000:::")
_LONG_NUMBER = b":" + b"0" * len(str(2**53))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Of a key given twice, a person would read one value while the other was being checked.
    found = dict(pairs)
    require(len(found) == len(pairs), "shape", "a key occurs twice")
    return found


def _parse_int(text: str) -> int:
    require(len(text) < 20 and abs(int(text)) < 2**53, "shape", "a number is too large")
    return int(text)


def _reject_float(_text: str) -> NoReturn:
    raise VerificationError("shape", "a number is not written as a whole one")


def _not_json(_text: str) -> NoReturn:
    raise VerificationError("json")


def decode_strict(line: str) -> Any:
    require(not UNDECODED.search(line), "encoding")
    try:
        return json.loads(
            line,
            object_pairs_hook=_object,
            parse_int=_parse_int,
            parse_float=_reject_float,
            parse_constant=_not_json,
        )
    except (ValueError, RecursionError):
        raise VerificationError("json") from None


_decode = msgspec.json.Decoder(float_hook=_reject_float).decode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


def decode(line: str) -> Any:
    """As `strictly`. An object that encodes back to the very same bytes has no key twice."""
    with suppress(VerificationError, ValueError, RecursionError, msgspec.MsgspecError):
        data = line.encode().removesuffix(b"\n")
        if data.startswith(b"{") and _LONG_NUMBER not in data.translate(_OUTLINE):
            value = _decode(data)
            if msgspec.json.encode(value) == data:
                return value
            del value  # before it is built a second time
    return decode_strict(line)


def canonical(value: Any) -> bytes:
    """As `format.canonical`, for what `decode` gave. Past ASCII, RFC 8785 sorts keys otherwise."""
    data = _encode_sorted(value)
    return data if data.isascii() else format.canonical(value)
