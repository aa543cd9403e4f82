"""Applications, with word of them to the other side. The caller owns the transaction."""

from campaign.pace import notifying
from campaign.pace.models import Notice
from campaign.table.actions import applications
from campaign.table.models import Application, Member, Role


def tell_gms(application: Application) -> None:
    gms = application.campaign.members.seated().filter(role=Role.GM)
    notifying.notify(gms, Notice.Kind.APPLIED)


def accept(gm: Member, application: Application, note: str) -> None:
    applications.accept(gm, application, note)
    seat = gm.campaign.members.seated().filter(user=application.user)
    notifying.notify(seat, Notice.Kind.ACCEPTED)
