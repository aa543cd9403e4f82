"""Tells apart characters who go by the same name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import prefetch_related_objects

from campaign.table.models import Character, Viewer
from rules.text_input import fold

_LETTERS, _DIGITS = "ABCDEFGHJKLMNPQRSTUVWXYZ", "23456789"  # none that look alike
_LONGEST = 16
_TAG = re.compile(rf" #[{_LETTERS}][{_DIGITS}][{_LETTERS}{_DIGITS}]*$")


def _tag(character: Character, length: int) -> str:
    """A short tag made from the UUID, so it is the same in every list and over time.

    Numbering the namesakes would change as they come and go, or reveal hidden ones.
    """
    number, tag = character.uuid.int, ""
    for place in range(length):
        symbols = _DIGITS if place % 2 else _LETTERS
        number, index = divmod(number, len(symbols))
        tag += symbols[index]
    return tag


def _tags(namesakes: list[Character]) -> dict[Character, str]:
    """The shortest tags that differ. A longer tag begins with the shorter one."""
    tags: dict[Character, str] = {}
    for length in range(2, _LONGEST + 1):
        tried = {character: _tag(character, length) for character in namesakes}
        tags |= tried
        times = Counter(tried.values())
        namesakes = [character for character in namesakes if times[tried[character]] > 1]
    return tags


def distinct_names(characters: Iterable[Character]) -> dict[str, str]:
    """Maps each UUID to a name, in the order given, with a tag if the name is shared.

    A tag shows that there is a namesake, so pass only characters that the reader knows of.
    """
    names, by_name = {}, defaultdict(list)
    for character in characters:
        names[str(character.uuid)] = character.name
        by_name[fold(character.name)].append(character)
    for namesakes in by_name.values():
        for character, tag in _tags(namesakes).items() if len(namesakes) > 1 else ():
            names[str(character.uuid)] += f" #{tag}"
    return names


def strip_tag(name: str) -> str:
    return _TAG.sub("", name)


def choice_labels(characters: Iterable[Character], viewer: Viewer | None = None) -> dict[str, str]:
    """`distinct_names`, with who plays each namesake and, for a GM, the names behind aliases."""
    characters = list(characters)
    labels = distinct_names(characters)
    prefetch_related_objects(
        [c for c in characters if labels[str(c.uuid)] != c.name and c.player_id], "player__user"
    )
    for character in characters:
        key = str(character.uuid)
        if labels[key] != character.name and character.player_id:
            labels[key] += f" ({character.player})"
        elif viewer and viewer.is_gm and character.masked:
            labels[key] += f" ({character.true_name})"
    return labels
