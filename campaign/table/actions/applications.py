"""Recruiting: the listing, applications and their answers."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.table.actions import changes, members, seats
from campaign.table.errors import ActionError
from campaign.table.models import Application, Campaign, Listing, Member, Role, User

State = Application.State
PAUSE_DAYS = 30  # before someone who was declined can ask again
GUEST_DAYS = 30  # for an accepted guest to come back and make an account
MAX_GUESTS = 20  # waiting in one campaign, since anyone can apply as a guest
GUESTS_KEPT = timedelta(days=90)


@transaction.atomic
def save_listing(
    gm: Member, *, pitch: str, language: str, players_wanted: int, takes_guests: bool = True
) -> Listing:
    members.lock_as_gm(gm)
    if players_wanted and not gm.campaign.is_public:
        raise ActionError(
            _("Only a campaign that anyone can read is listed. Change that under “Settings”.")
        )
    listing = Listing.objects.filter(campaign=gm.campaign).first() or Listing(campaign=gm.campaign)
    if not listing.players_wanted:
        listing.listed_at = timezone.now()
    listing.pitch, listing.language = pitch, language
    listing.players_wanted, listing.takes_guests = players_wanted, takes_guests
    listing.save()
    return listing


@transaction.atomic
def stop_recruiting(gm: Member) -> None:
    """Applications that are waiting can still be answered."""
    members.lock_as_gm(gm)
    Listing.objects.filter(campaign=gm.campaign).update(players_wanted=0)


def why_cannot_apply(campaign: Campaign, user: User | None) -> str | None:
    """Returns why the user cannot apply now, or None. A `user` of None is a guest."""
    listing = Listing.objects.recruiting().filter(campaign=campaign).first()
    if listing is None:
        return _("This campaign is not looking for players now.")
    if user is None:
        if not listing.takes_guests:
            return _("This campaign takes applications only from people who have an account.")
        if campaign.applications.waiting().filter(user=None).count() >= MAX_GUESTS:
            return _("Too many people without an account are waiting for this GM. Try another day.")
        return None
    if campaign.members.filter(user=user).exclude(role=Role.SPECTATOR).exists():
        return _("You are in this campaign already.")
    own = campaign.applications.filter(user=user)
    if own.waiting().exists():
        return _("You have applied already, and the GM has yet to answer.")
    since = timezone.now() - timedelta(days=PAUSE_DAYS)
    if own.filter(state=State.DECLINED, answered_at__gt=since).exists():
        return _("The GM declined your application. You can apply again %(days)s days later.") % {
            "days": PAUSE_DAYS
        }
    return None


@transaction.atomic
def apply(user: User, campaign: Campaign, message: str) -> Application:
    campaign.lock()
    if cause := why_cannot_apply(campaign, user):
        raise ActionError(cause)
    return _open(campaign, user=user, message=message)


@transaction.atomic
def apply_as_guest(campaign: Campaign, name: str, message: str, token: str) -> Application:
    """Sending the same token again returns the existing application."""
    campaign.lock()
    if earlier := campaign.applications.filter(token=token).first():
        return earlier
    if cause := why_cannot_apply(campaign, None):
        raise ActionError(cause)
    return _open(campaign, guest_name=name, message=message, token=token)


def _open(campaign: Campaign, **fields: object) -> Application:
    application = campaign.applications.create(**fields)
    changes.record_application_change(changes.Kind.APPLIED, application)
    return application


def _close(application: Application, state: str, gm: Member | None = None, note: str = "") -> None:
    closed = Application.objects.waiting().filter(pk=application.pk)
    if not closed.update(state=state, note=note, answered_by=gm, answered_at=timezone.now()):
        raise ActionError(_("This application has already been answered or withdrawn."))
    application.refresh_from_db()
    if gm:
        changes.record_application_change(changes.Kind.ANSWERED, application)


@transaction.atomic
def withdraw(application: Application) -> None:
    application.campaign.lock()
    _close(application, State.WITHDRAWN)


@transaction.atomic
def decline(gm: Member, application: Application, note: str = "") -> None:
    members.lock_as_gm(gm)
    _close(application, State.DECLINED, gm, note)


@transaction.atomic
def accept(gm: Member, application: Application, note: str = "") -> None:
    """Fills one place. Filling the last takes the campaign out of the directory."""
    members.lock_as_gm(gm)
    campaign = gm.campaign
    _close(application, State.ACCEPTED, gm, note)
    if application.user is None:
        application.invitation = members.invite(gm, Role.PLAYER, days=GUEST_DAYS, single_use=True)
        application.save(update_fields=["invitation"])
    elif member := campaign.members.filter(user=application.user).first():
        if member.role == Role.SPECTATOR:
            seats.set_role(member, Role.PLAYER, gm)
    else:
        seats.add_member(application.user, campaign, Role.PLAYER)
    places = Listing.objects.filter(campaign=campaign, players_wanted__gt=0)
    places.update(players_wanted=F("players_wanted") - 1)


def delete_old_guest_applications() -> int:
    """Deletes guests' old closed applications, since guests have no account to delete."""
    old = Application.objects.filter(user=None, answered_at__lt=timezone.now() - GUESTS_KEPT)
    return old.delete()[1].get(Application._meta.label, 0)
