"""Sends the mail that is due. Any number of processes may, since each claims what it sends."""

import logging
from smtplib import SMTPException, SMTPRecipientsRefused, SMTPResponseException
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from campaign.pace import letters, retries
from campaign.pace.models import Notice

logger = logging.getLogger(__name__)


def run() -> None:
    due = Notice.objects.mailable().filter(mail_at__lte=timezone.now())
    for user in dict.fromkeys(due.order_by("mail_at").values_list("user", flat=True)):
        claim = uuid4()
        if due.filter(user=user).update(claim=claim, mail_at=timezone.now() + retries.LEASE):
            _deliver(Notice.objects.filter(user=user, claim=claim))


def _is_final(error: Exception) -> bool:
    """Whether the server has refused this reader for good. Any other fault may be mended."""
    refused = error.recipients.values() if isinstance(error, SMTPRecipientsRefused) else ()
    return any(code >= 500 and not text.startswith(b"5.7") for code, text in refused)


def _deliver(claimed: QuerySet[Notice]) -> None:
    related = ("user", "member__campaign", "scene", "character")
    notices = list(claimed.select_related(*related).order_by("pk"))
    if not notices:
        return
    try:
        if message := letters.letter(notices[0].user, notices):
            message.send()
    except DatabaseError:
        raise
    except Exception as error:
        # The server's own words may repeat the address.
        code = error.smtp_code if isinstance(error, SMTPResponseException) else ""
        expected = isinstance(error, OSError | SMTPException)
        logger.warning("Mail failed: %s %s", type(error).__name__, code, exc_info=not expected)
        if not _is_final(error):
            now, attempts = timezone.now(), max(notice.attempts for notice in notices)
            claimed.filter(created_at__gt=now - retries.GIVE_UP).update(
                claim=None, attempts=attempts + 1, mail_at=now + retries.backoff(attempts)
            )
    claimed.update(claim=None, mail_at=None)


def mail_is_only_saved() -> bool:
    """With no mail server, it goes to the data folder."""
    return settings.EMAIL_BACKEND.endswith("filebased.EmailBackend")
