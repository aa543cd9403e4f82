"""The files in which a site with no mail server keeps its mail."""

import email
import email.policy
from collections.abc import Callable
from pathlib import Path

from django.conf import settings

# Django's file backend ends each message with it.
_END = b"\n" + b"-" * 79 + b"\n"


def _text_of(raw: bytes) -> str:
    message = email.message_from_bytes(raw, policy=email.policy.default)
    return f"{message['To']}\n{message['Subject']}\n{message.get_content()}"


def delete(unwanted: Callable[[str], object]) -> None:
    """Deletes each message whose text `unwanted` returns true for."""
    for path in Path(settings.EMAIL_FILE_PATH).glob("*.log"):
        messages = [raw for raw in path.read_bytes().split(_END) if raw]
        kept = [raw for raw in messages if not unwanted(_text_of(raw))]
        if not kept:
            path.unlink(missing_ok=True)
        elif kept != messages:
            path.write_bytes(b"".join(raw + _END for raw in kept))
