"""Validates a webhook's URL, with the same parser that will connect to it."""

import re

from django.conf import settings
from django.utils.translation import gettext as _
from urllib3.exceptions import LocationParseError
from urllib3.util import parse_url

from campaign.table.errors import ActionError

_PATH = re.compile(r"/api(/v\d+)?/webhooks/\d+/[\w-]+/?", re.ASCII)
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_THREAD = re.compile(
    r"(\d{1,20})|https://[\w.]+/channels/\d+/(?:\d+/threads/)?(\d{1,20})(?:/\d+)?/?", re.ASCII
)


def clean_url(text: str, thread: str = "") -> str:
    """`thread` is a thread's link or its ID, and replaces any that the address names."""
    if not settings.WEBHOOK_HOSTS:
        raise ActionError(_("This site allows no webhooks."))
    try:
        url = parse_url(text.strip())
    except LocationParseError:
        raise ActionError(_("That is not a web address. Copy the webhook’s URL again.")) from None
    if url.netloc not in settings.WEBHOOK_HOSTS or url.auth:
        hosts = ", ".join(settings.WEBHOOK_HOSTS)
        raise ActionError(_("This site sends webhooks only to %(hosts)s.") % {"hosts": hosts})
    if url.scheme != "https" and not (url.scheme == "http" and url.host in LOOPBACK):
        raise ActionError(_("A webhook’s address must start with https://"))
    if not _PATH.fullmatch(url.path or ""):
        raise ActionError(
            _("That is not a webhook’s address, which has /api/webhooks/ in it. Copy it again.")
        )
    named = re.search(r"(?:^|&)(thread_id=\d+)(?:&|$)", url.query or "", re.ASCII)
    query = named[1] if named else None
    if thread:
        if not (found := _THREAD.fullmatch(thread)):
            raise ActionError(
                _("That is not a thread’s link. In its menu in Discord, choose Copy Link.")
            )
        query = f"thread_id={found[1] or found[2]}"
    return url._replace(query=query, fragment=None).url
