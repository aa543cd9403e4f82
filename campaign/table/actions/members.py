from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.table.models import Invitation, Member, Role, User
from campaign.table.refusal import Refused


def take_seat(member: Member) -> None:
    """Locks the member's campaign for a write, which a spectator may not make."""
    member.campaign.lock()
    member.refresh_from_db(fields=["role"])
    if member.role == Role.SPECTATOR:
        raise Refused(_("Spectators can read but not write."))


def take_chair(gm: Member) -> None:
    """Locks the campaign for a write that only a GM may make."""
    take_seat(gm)
    if not gm.is_gm:
        raise Refused(_("Only a GM can do that."))


@transaction.atomic
def invite(gm: Member, role: str, *, days: int = 7, single_use: bool = False) -> Invitation:
    take_chair(gm)
    expires_at = timezone.now() + timedelta(days=days)
    return gm.campaign.invitations.create(
        role=role, created_by=gm, expires_at=expires_at, single_use=single_use
    )


@transaction.atomic
def revoke(gm: Member, invitation: Invitation) -> None:
    take_chair(gm)
    gm.campaign.invitations.filter(pk=invitation.pk).update(revoked_at=timezone.now())


def fault_of(invitation: Invitation) -> str | None:
    if invitation.revoked_at:
        return _("This invitation was revoked. Ask the GM for a new link.")
    if invitation.spent_at:
        return _(
            "This invitation was for one person, and has been used. Ask the GM for a new link."
        )
    if invitation.expires_at <= timezone.now():
        return _("This invitation has expired. Ask the GM for a new link.")
    return None


@transaction.atomic
def join(user: User, invitation: Invitation) -> Member:
    """Someone who is already a member keeps their role, and does not spend the invitation."""
    campaign = invitation.campaign
    campaign.lock()
    invitation.refresh_from_db()
    if member := campaign.members.filter(user=user).first():
        return member
    if fault := fault_of(invitation):
        raise Refused(fault)
    if invitation.single_use:
        invitation.spent_at = timezone.now()
        invitation.save(update_fields=["spent_at"])
    return campaign.members.create(user=user, role=invitation.role)


@transaction.atomic
def change_role(gm: Member, member: Member, role: str) -> None:
    take_chair(gm)
    campaign = gm.campaign
    if role != Role.GM:
        if not campaign.members.filter(role=Role.GM).exclude(pk=member.pk).exists():
            raise Refused(_("A campaign needs a GM. Make someone else a GM first."))
        # A link that they made as a GM could otherwise give the role back to them or a friend.
        campaign.invitations.usable().filter(created_by=member).update(revoked_at=timezone.now())
    if role == Role.SPECTATOR and member.characters.in_play().exists():
        raise Refused(
            _("%(name)s has a character in play. Hand it to someone else or retire it first.")
            % {"name": member}
        )
    member.role = role
    member.save(update_fields=["role"])
