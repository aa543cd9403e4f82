"""Applying and joining, with word to those concerned. The caller owns the transaction."""

from campaign.pace import notifying
from campaign.pace.models import Notice
from campaign.table.actions import applications, members
from campaign.table.models import Application, Invitation, Member, Role, User
from campaign.threads.actions import events


def tell_gms(application: Application) -> None:
    gms = application.campaign.members.seated().filter(role=Role.GM)
    notifying.notify(gms, Notice.Kind.APPLIED)


def accept(gm: Member, application: Application, note: str) -> None:
    applications.accept(gm, application, note)
    seat = gm.campaign.members.seated().filter(user=application.user)
    notifying.notify(seat, Notice.Kind.ACCEPTED)
    events.stir(gm.campaign)


def join(user: User, invitation: Invitation) -> Member:
    """A seat can come with characters, who are awaited from then on."""
    member = members.join(user, invitation)
    events.stir(member.campaign)
    return member
