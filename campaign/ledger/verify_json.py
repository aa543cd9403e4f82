"""Parses a line of a log, and refuses JSON that two readers could take differently."""

import json
import re
from typing import Any, NoReturn

from campaign.ledger.verify_errors import VerificationError, require

UNDECODED = re.compile("[\ud800-\udfff]")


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


def decode(line: str) -> Any:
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
