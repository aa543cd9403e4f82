"""Announces posts to a campaign's Discord webhook, in order, as anyone at all could read them."""

import json
import logging
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import urllib3
from django.utils import timezone, translation

from campaign.pace import embeds, retries, webhook_address
from campaign.pace.models import Announcement, Webhook
from campaign.table.refusal import Refused

IN_A_ROW = 5  # from one webhook, before the others have their turn
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    done: bool  # with this announcement, whether it was taken or never will be
    wait: float = 0  # seconds
    fault: str = ""


def _seconds(*values: object) -> float:
    """The first that is a number, within reason."""
    for value in values:
        if re.fullmatch(r"\d+(\.\d+)?", str(value), re.ASCII):
            return min(float(str(value)), 24 * 3600)
    return 60


def _send(url: str, content: dict[str, Any]) -> Answer:
    # Without `wait`, Discord answers before it has saved the message, and hides a failure.
    address = url + ("&" if "?" in url else "?") + "wait=true"
    with urllib3.PoolManager(retries=False, timeout=10) as pool:
        response = pool.request(
            "POST",
            address,
            json=content,
            headers={"User-Agent": "Candil"},
            redirect=False,
            preload_content=False,
        )
        with response:
            body = response.read(65536)
    status, headers = response.status, response.headers
    if status == 429:
        try:
            stated = json.loads(body)["retry_after"]
        except (ValueError, KeyError, TypeError):
            stated = None
        return Answer(done=False, wait=max(_seconds(stated, headers.get("Retry-After")), 0.1))
    if status in (401, 403, 404) or 300 <= status < 400:
        return Answer(False, fault=Webhook.Fault.MOVED if status < 400 else Webhook.Fault.GONE)
    if status >= 500:
        return Answer(done=False, fault=Webhook.Fault.UNREACHABLE)
    if status >= 400:
        logger.warning("A webhook refused a message with status %s.", status)
    spent = headers.get("X-RateLimit-Remaining") == "0"
    return Answer(done=True, wait=_seconds(headers.get("X-RateLimit-Reset-After")) if spent else 0)


def _announce(webhook: Webhook, announcement: Announcement) -> Answer:
    try:
        url = webhook_address.checked(webhook.url)  # the operator may have changed the list
    except Refused:
        return Answer(done=False, fault=Webhook.Fault.FORBIDDEN)
    with translation.override(webhook.language):
        content = embeds.message(announcement)
    try:
        return _send(url, content) if content else Answer(done=True)
    except urllib3.exceptions.HTTPError as error:
        logger.warning("A webhook failed: %s", type(error).__name__)  # its text has the address
        return Answer(done=False, fault=Webhook.Fault.UNREACHABLE)


def _serve(webhook: Webhook) -> None:
    answer = Answer(done=True)
    for announcement in webhook.announcements.order_by("pk")[:IN_A_ROW]:
        answer = _announce(webhook, announcement)
        if answer.done:
            announcement.delete()
        if answer.wait or answer.fault:
            break
    down = answer.fault == Webhook.Fault.UNREACHABLE
    wait = retries.backoff(webhook.attempts) if down else timedelta(seconds=answer.wait)
    Webhook.objects.filter(pk=webhook.pk, url=webhook.url).update(
        fault=answer.fault,
        attempts=webhook.attempts + 1 if down else 0,
        not_before=None if answer.fault and not down else timezone.now() + wait,
    )


def run() -> None:
    """Pushing `not_before` on claims a webhook, so only one process sends to it at a time."""
    while due := list(
        Webhook.objects.filter(not_before__lte=timezone.now(), announcements__isnull=False)
        .select_related("campaign")
        .distinct()
    ):
        for webhook in due:
            unclaimed = Webhook.objects.filter(pk=webhook.pk, not_before=webhook.not_before)
            if unclaimed.update(not_before=timezone.now() + retries.LEASE):
                _serve(webhook)


def forget_old_announcements() -> None:
    Announcement.objects.filter(created_at__lt=timezone.now() - retries.GIVE_UP).delete()
