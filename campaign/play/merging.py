"""A three-way merge of encoded sheets and stages. A field that has its default may be absent."""

from dataclasses import dataclass
from typing import Any

ENCOUNTER = "encounter"  # on every stage; None between encounters

_ABSENT: Any = object()


@dataclass
class Merge:
    """Applies the change from `was` to `became` to a third value, which may differ from both."""

    wounds: str | None  # the field that holds them. A change to one that is not there is dropped
    amounts: bool  # whether numbers merge as differences, rather than as new values
    clashed: bool = False  # whether a value that differed was overwritten

    def __call__(self, was: Any, became: Any, value: Any, field: str = "") -> Any:
        if was == became:
            return value
        if value == was or (value == became and not self.amounts):
            return became
        if _is_record(became) and _is_record(value) and (_is_record(was) or was is _ABSENT):
            return self._fields({} if was is _ABSENT else was, became, value, field)
        if _is_record(was) and _is_record(became):
            # A turn or a place that is not listed has its defaults. Anything else has ended.
            unlisted = value is _ABSENT and field != ENCOUNTER
            return self._fields(was, became, {}, field) if unlisted else value
        if was is _ABSENT and not became:
            return value
        if self.amounts and type(was) is type(became) is int and value is not None:
            return max(0, (0 if value is _ABSENT else value) + became - was)
        if all(isinstance(each, list) for each in (was, became, value)):
            kept = [item for item in value if item not in was]
            return [item for item in became if item in value or item not in was] + [
                item for item in kept if item not in became
            ]
        self.clashed = self.clashed or became is not _ABSENT
        return became

    def _fields(self, was: Any, became: Any, value: Any, field: str) -> dict[str, Any]:
        gone = was.keys() - value.keys() if field == self.wounds else ()
        merged = {
            key: self(was.get(key, _ABSENT), became.get(key, _ABSENT), value.get(key, _ABSENT), key)
            for key in {**value, **was, **became}
            if key not in gone
        }
        return {key: item for key, item in merged.items() if item is not _ABSENT}


def _is_record(value: object) -> bool:
    return isinstance(value, dict) and value.keys() != {"text"}
