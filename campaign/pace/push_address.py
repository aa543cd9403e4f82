"""Validates a push subscription's URL, which a browser supplies and the server then calls."""

import re

from django.conf import settings
from django.utils.translation import gettext as _

from campaign.pace.webhook_address import LOOPBACK
from campaign.table.errors import ActionError

# So narrow that no two URL parsers can disagree about the host.
_URL = re.compile(r"(https?)://(([a-z0-9.-]{1,253})(?::[0-9]{1,5})?)/[!-~]{1,1700}")


def check(endpoint: str) -> None:
    if not (found := _URL.fullmatch(endpoint)):
        raise ActionError(_("The browser gave a push address that cannot be read. Try again."))
    scheme, netloc, host = found.groups()
    if not any(_matches(netloc, allowed) for allowed in settings.PUSH_HOSTS):
        cause = _("This browser’s push service, %(host)s, is not one that this site sends to.")
        raise ActionError(cause % {"host": netloc})
    if scheme != "https" and host not in LOOPBACK:
        raise ActionError(_("A push address must start with https://"))


def _matches(netloc: str, allowed: str) -> bool:
    return netloc.endswith(allowed[1:]) if allowed.startswith("*.") else netloc == allowed
