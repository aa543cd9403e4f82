"""The names by which a writer can call characters and members, as people type them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from campaign.table.models import Character, Viewer
from rules.typed import fold


@dataclass(frozen=True)
class Named:
    name: str
    character: int | None  # None for a member's own name
    members: tuple[int, ...]  # who hears of it


class Names:
    """Loaded on first use, since most posts name nobody."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    def _load(self) -> Iterable[Named]:
        known = Character.objects.visible_to(self.viewer).filter(status__in=Character.APPROVED)
        for character in known.filter(is_npc=False).order_by("status", "pk"):
            players = filter(None, (character.player_id, character.stand_in_id))
            yield Named(character.name, character.pk, tuple(players))
        for member in self.viewer.campaign.members.seated().select_related("user"):
            yield Named(str(member), None, (member.pk,))

    @cached_property
    def everyone(self) -> list[Named]:
        return list(self._load())

    def matching(self, typed: str) -> list[Named]:
        """Those with that whole name or, failing that, with that first name."""
        key = fold(typed)
        whole = [named for named in self.everyone if fold(named.name) == key]
        return whole or [n for n in self.everyone if fold(n.name).startswith(f"{key} ")]
