"""Turns engine values into JSON values and back."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec

from rules.engine import Choice, Step

T = TypeVar("T")


def encode(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def decode(data: object, shape: type[T]) -> T:
    return msgspec.convert(data, shape)


def unwrap_text(data: Any) -> Any:
    """Replaces each `Text` in encoded data with its plain string."""
    if isinstance(data, list):
        return [unwrap_text(item) for item in data]
    if isinstance(data, dict):
        if data.keys() == {"text"}:
            return data["text"]
        return {key: unwrap_text(item) for key, item in data.items()}
    return data


def encode_task(task: Step[Any] | Choice) -> dict[str, Any]:
    if isinstance(task, Choice):
        options = [encode_task(option) for option in task.options]
        return {
            "choice": task.code,
            "about": task.about,
            "options": options,
            "for_player": task.for_player,
            "holds": task.holds,
        }
    return {"step": task.kind, "fields": encode(task)}


def decode_task(
    data: Mapping[str, Any], steps: Mapping[str, type[Step[Any]]]
) -> Step[Any] | Choice:
    def step(item: Mapping[str, Any]) -> Step[Any]:
        return decode(item["fields"], steps[item["step"]])

    if "choice" in data:
        return Choice(
            data["choice"],
            data["about"],
            tuple(map(step, data["options"])),
            data["for_player"],
            data["holds"],
        )
    return step(data)


def changes(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[dict[str, Any]]:
    """Yields each difference between two encoded values, omitting a side where it is absent."""
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() != {"text"}:
        for key in sorted(before.keys() | after.keys()):
            if key not in before:
                yield {"path": [*path, key], "after": after[key]}
            elif key not in after:
                yield {"path": [*path, key], "before": before[key]}
            else:
                yield from changes(before[key], after[key], (*path, key))
    elif before != after:
        yield {"path": list(path), "before": before, "after": after}
