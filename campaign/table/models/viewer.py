from functools import cached_property

from campaign.table.models.campaigns import Campaign, Member, Role
from campaign.table.models.characters import Character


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

    @classmethod
    def of(cls, member: Member) -> "Viewer":
        return cls(member.campaign, member)

    @cached_property
    def plays(self) -> list[int]:
        """The keys of the characters that this reader plays, own or borrowed."""
        if self.member is None:
            return []
        return list(Character.objects.played_by(self.member).values_list("pk", flat=True))

    def reads_sheet_of(self, character: Character) -> bool:
        return self.is_gm or not character.is_npc
