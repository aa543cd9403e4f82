"""A backup may hold links that have been revoked since it was made."""

from campaign.pace.actions import channels
from campaign.pace.models import Feed
from campaign.table.models import User


def end_links() -> None:
    Feed.objects.all().delete()
    for user in User.objects.all():
        channels.renew_unsubscribe_link(user)
