"""Leaving a campaign, being removed from one, and handing one over."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.play.models import WAITING, Intention, State
from campaign.table.actions import changes, members, seats
from campaign.table.errors import ActionError
from campaign.table.models import Character, Member, Role
from campaign.threads.actions import events


def unseat(member: Member, by: Member | None = None) -> None:
    """Removes a member, and withdraws intentions left with no player. The caller holds the lock."""
    theirs = Q(character__in=list(member.characters.all())) | Q(post__author=member)
    seats.vacate(member, by or member)
    unanswered = Intention.objects.filter(theirs, campaign=member.campaign, state__in=WAITING)
    orphans = unanswered.filter(character__player=None, character__stand_in=None)
    for orphan in orphans.select_related("post"):
        orphan.state, orphan.version = State.WITHDRAWN, orphan.version + 1
        orphan.save(update_fields=["state", "version"])
        events.record(events.Kind.MOVED, orphan.post)


@transaction.atomic
def leave(member: Member) -> None:
    members.lock_as_member(member)
    members.require_other_gm(member)
    unseat(member)


@transaction.atomic
def remove(gm: Member, member: Member, heirs: Mapping[Character, Member] | None = None) -> None:
    """Removes a member. `heirs` take over some of their characters, with any open intentions."""
    members.lock_as_gm(gm)
    members.require_seated(gm, member)
    if member == gm:
        raise ActionError(_("You cannot remove yourself. Use “Leave campaign” instead."))
    for character, heir in (heirs or {}).items():
        members.require_seated(gm, heir)
        if heir == member or heir.role == Role.SPECTATOR:
            raise ActionError(_("%(name)s is not a player in this campaign.") % {"name": heir})
        if theirs := member.characters.filter(pk=character.pk).first():
            changes.set_player(theirs, heir, gm)
    # They may hold any link that was sent to the group, and it would let them straight back in.
    gm.campaign.invitations.usable().filter(single_use=False).update(revoked_at=timezone.now())
    unseat(member, gm)


@transaction.atomic
def hand_over(gm: Member, successor: Member, role: str | None) -> None:
    """Makes `successor` a GM. The old GM takes `role`, or leaves if it is None."""
    members.lock_as_gm(gm)
    if successor == gm:
        raise ActionError(_("Choose someone other than yourself."))
    members.change_role(gm, successor, Role.GM)
    # These invitations are each for one named person, so they stay valid under the new GM.
    promised = Q(seat__isnull=False) | Q(application__isnull=False)
    links = gm.campaign.invitations.filter(promised, created_by=gm).exclude(role=Role.GM)
    links.update(created_by=successor)
    if role is None:
        leave(gm)
    else:
        members.change_role(gm, gm, role)
