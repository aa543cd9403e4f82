"""Being away, and lending one's characters meanwhile."""

from datetime import datetime

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.pace import notifying
from campaign.pace.models import Absence, Notice
from campaign.table.actions.members import take_seat
from campaign.table.models import Member, Role
from campaign.table.refusal import Refused
from campaign.threads.actions import events


def stand_ins_for(member: Member) -> QuerySet[Member]:
    return member.campaign.members.seated().exclude(role=Role.SPECTATOR).exclude(pk=member.pk)


@transaction.atomic
def announce(
    member: Member,
    starts_at: datetime | None = None,
    ends_at: datetime | None = None,
    note: str = "",
    stand_in: Member | None = None,
) -> Absence:
    """It replaces the member's earlier one."""
    take_seat(member)
    now = timezone.now()
    starts_at = starts_at or now
    if ends_at and ends_at <= max(starts_at, now):
        raise Refused(_("The last day must not be before the first, or in the past."))
    if stand_in and stand_in not in stand_ins_for(member):
        raise Refused(_("%(name)s can no longer play in this campaign.") % {"name": stand_in})
    _end(member)
    assert member.user is not None
    absence = Absence.objects.create(
        member=member,
        user=member.user,
        starts_at=starts_at,
        ends_at=ends_at,
        note=note,
        stand_in=stand_in,
    )
    if absence.is_current:
        _begin(absence)
    return absence


@transaction.atomic
def come_back(member: Member) -> None:
    take_seat(member)
    _end(member)


def _begin(absence: Absence) -> None:
    member, stand_in = absence.member, absence.stand_in
    absence.begun = True
    absence.save(update_fields=["begun"])
    Notice.objects.filter(member=member, kind__in=notifying.CHASING).update(mail_at=None)
    if stand_in and stand_in in stand_ins_for(member):
        for character in member.characters.in_play():
            character.stand_in = stand_in
            character.save(update_fields=["stand_in"])
            notifying.notify([stand_in], Notice.Kind.LENT, character=character)
        events.stir(member.campaign)


def _end(member: Member) -> None:
    Absence.objects.filter(member=member).delete()
    if member.characters.exclude(stand_in=None).update(stand_in=None):
        events.stir(member.campaign)


def begin_and_end() -> None:
    now = timezone.now()
    over = Q(ends_at__lte=now) | Q(member__user=None) | ~Q(member__user=F("user"))
    due = Absence.objects.filter(over | Q(begun=False, starts_at__lte=now))
    for found in list(due.select_related("member__campaign")):
        with transaction.atomic():
            found.member.campaign.lock()
            if due.filter(over, pk=found.pk).exists():
                _end(found.member)
            elif due.filter(pk=found.pk).exists():
                _begin(found)
