from uuid import uuid4

from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from campaign.pace.models.deliveries import Delivery
from campaign.pace.models.notices import Notice
from campaign.table.models import User


class PushKey(models.Model):
    """The site's one VAPID key pair. A browser accepts pushes only from the key it was given."""

    ONLY = 1  # the row's primary key

    private = models.CharField(max_length=43)
    public = models.CharField(max_length=87)

    def __str__(self) -> str:
        return "Push key"


class Device(Delivery):
    """A browser's push subscription. It lasts only as long as the sign-in that made it."""

    uuid = models.UUIDField(default=uuid4, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    name = models.CharField(max_length=40)  # such as "Firefox · Android"
    endpoint = models.CharField(max_length=2000, unique=True)  # never shown or logged
    p256dh = models.CharField(max_length=87)
    auth = models.CharField(max_length=22)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Device {self.pk} of user {self.user_id}"

    @property
    def is_signed_in(self) -> bool:
        """A session's row outlives its expiry, and a change of password made elsewhere."""
        return (
            self.user.is_active
            and self.session.expire_date > timezone.now()
            and self.session.get_decoded().get(HASH_SESSION_KEY)
            == self.user.get_session_auth_hash()
        )


class Push(models.Model):
    """A notice still to be sent to a device or, with no notice, a test.

    Neither key is a constraint, so that queueing a push cannot make a concurrent sign-out fail,
    and notices are still deleted in one query. The sender drops a push whose notice has gone.
    """

    device = models.ForeignKey(Device, models.CASCADE, db_constraint=False, related_name="pushes")
    notice = models.ForeignKey(
        Notice, models.DO_NOTHING, db_constraint=False, db_index=False, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Push of notice {self.notice_id}"
