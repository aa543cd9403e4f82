"""The palette of campaigns and characters. `static/css/components/colours.css` has its values."""

from collections import Counter
from collections.abc import Iterable
from typing import Any
from zlib import crc32

from django.db import models
from django.utils.translation import pgettext_lazy


class Colour(models.TextChoices):
    """In the order that they are handed out."""

    TEAL = "teal", pgettext_lazy("colour", "Teal")
    ROSE = "rose", pgettext_lazy("colour", "Rose")
    BLUE = "blue", pgettext_lazy("colour", "Blue")
    GREEN = "green", pgettext_lazy("colour", "Green")
    AMBER = "amber", pgettext_lazy("colour", "Amber")
    PLUM = "plum", pgettext_lazy("colour", "Plum")
    RUST = "rust", pgettext_lazy("colour", "Rust")
    OLIVE = "olive", pgettext_lazy("colour", "Olive")
    SLATE = "slate", pgettext_lazy("colour", "Slate")


_ALL = Colour.values
_LAST_HANDED_OUT = _ALL[-4:]


def least_used(taken: Iterable[str]) -> str:
    return min(_ALL, key=Counter(taken).__getitem__)


def of_name(name: str) -> str:
    """A colour that depends on nothing but the name, and that a party of five does not have."""
    return _LAST_HANDED_OUT[crc32(name.encode()) % len(_LAST_HANDED_OUT)]


def give_to_party(characters: "models.QuerySet[Any]") -> None:
    """Gives each approved player character that has no colour the one that the party uses least.

    `characters` are those of one campaign. Drafts and NPCs are not counted, or a gap in the
    colours would show that there is a hidden one.
    """
    party = characters.filter(is_npc=False, status__in=("active", "retired"))
    rows = list(party.order_by("status", "pk").only("campaign", "colour", "status"))
    used = Counter(each.colour for each in rows if each.status == "active")
    uncoloured = [each for each in rows if not each.colour]
    for each in uncoloured:
        each.colour = min(_ALL, key=used.__getitem__)
        used[each.colour] += 1
    characters.bulk_update(uncoloured, ["colour"])
