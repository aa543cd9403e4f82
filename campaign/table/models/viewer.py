from functools import cached_property
from typing import Any, Self
from uuid import uuid4

from django.db.models import QuerySet

from campaign.table.compiled import compiled
from campaign.table.models.campaigns import Campaign, Member, Role
from campaign.table.models.characters import Character


@compiled
def _played_by(member: Member) -> QuerySet[Character, int]:
    return Character.objects.played_by(member).values_list("pk", flat=True)


class Viewer:
    """The reader of a campaign, for one request. Every visibility rule takes one."""

    def __init__(
        self, campaign: Campaign, member: Member | None, *, is_view_as: bool = False
    ) -> None:
        self.campaign = campaign
        self.member = member
        self.is_gm = member is not None and member.is_gm
        self.can_post = member is not None and member.role != Role.SPECTATOR
        # A GM is using "view as" on this member: nothing is written, and no draft is shown.
        self.is_view_as = is_view_as
        self.stamp = campaign.stamp

    @classmethod
    def of(cls, member: Member) -> "Viewer":
        return cls(member.campaign, member)

    @property
    def has_written(self) -> bool:
        """Whether the campaign's lock has been taken since the request came."""
        return self.stamp != self.campaign.stamp

    @cached_property
    def plays(self) -> list[int]:
        """The keys of the characters that this reader plays, own or borrowed."""
        if self.member is None:
            return []
        return _played_by(self.member)

    def outline(self) -> tuple[tuple[bool, ...], tuple[object, ...]]:
        """What a compiled query may know of a viewer. No rule asks whom a GM plays."""
        plays = None if self.is_gm else self.plays
        return (self.is_gm, self.can_post, self.is_view_as), (self.campaign, self.member, plays)

    @classmethod
    def from_outline(
        cls, rights: tuple[bool, ...], campaign: Campaign, member: Member | None, plays: Any
    ) -> Self:
        campaign.stamp = uuid4()
        viewer = cls(campaign, member)
        (viewer.is_gm, viewer.can_post, viewer.is_view_as), viewer.plays = rights, plays
        return viewer

    def reads_sheet_of(self, character: Character) -> bool:
        return self.is_gm or not character.is_npc
