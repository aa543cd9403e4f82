"""Revokes links after a restore, since the backup may hold some that were later revoked."""

from django.db import transaction

from campaign.pace import notifying
from campaign.pace.actions import channels
from campaign.pace.models import Feed, Mail, Notice, Webhook
from campaign.table.models import Member, Role, User


@transaction.atomic
def revoke_links() -> None:
    """Revokes feeds, unsubscribe links and webhooks, and notifies every member."""
    Feed.objects.all().delete()
    Mail.objects.exclude(body="").delete()  # its links were signed with the old key
    for user in User.objects.all():
        channels.renew_unsubscribe_link(user)
    Webhook.objects.update(fault=Webhook.Fault.RESTORED, not_before=None, last_error="")
    seats = Member.objects.seated().select_related("user")
    notifying.notify(seats, Notice.Kind.RESTORED)
    connected = Webhook.objects.values("campaign")
    notifying.notify(seats.filter(role=Role.GM, campaign__in=connected), Notice.Kind.DISCORD)
