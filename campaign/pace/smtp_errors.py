"""Classifies a mail failure by its reply code (RFC 5321) and enhanced code (RFC 3463)."""

import re
from dataclasses import dataclass
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from campaign.pace.models.deliveries import LONG_BACKOFF, SHORT_BACKOFF, Backoff

# No such mailbox or domain, a malformed address, one that has moved, no MX, a disabled mailbox.
_BAD_RECIPIENT = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
# A bare 550 can also be about relaying or a quota, so check its text.
_NO_SUCH_USER = re.compile(
    r"(unknown|no such) (user|mailbox|recipient)|(user|mailbox|recipient) (unknown|not found)", re.I
)
# Servers often hold back their refusal of the sender until RCPT.
_OF_THE_SENDER = re.compile(r"\bsender\b(?![^\s@]*@)", re.I)


@dataclass(frozen=True)
class Failure:
    text: str
    code: str  # for the log, since the server's text may repeat the address
    backoff: Backoff | None  # None for a bad recipient


def classify(error: Exception) -> Failure:
    name = type(error).__name__
    reply: bytes | str
    if isinstance(error, SMTPRecipientsRefused):
        [(status, reply)] = error.recipients.values()
    elif isinstance(error, SMTPResponseException):
        status, reply = error.smtp_code, error.smtp_error
    else:
        return Failure(f"{name}: {error}", name, SHORT_BACKOFF)
    words = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    found = re.match(r"[245]\.\d{1,3}\.\d{1,3}\b", words)
    enhanced = found[0] if found else ""
    backoff: Backoff | None = LONG_BACKOFF if status >= 500 else SHORT_BACKOFF
    if (
        status >= 500
        and isinstance(error, SMTPRecipientsRefused)
        and (enhanced in _BAD_RECIPIENT if enhanced else _NO_SUCH_USER.search(words))
        and not _OF_THE_SENDER.search(words)
    ):
        backoff = None
    return Failure(f"{status} {words}", f"{name} {status} {enhanced}".strip(), backoff)
