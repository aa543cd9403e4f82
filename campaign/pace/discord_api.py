"""One call to Discord's “Execute Webhook”, and what its answer says."""

import json
import re
from dataclasses import dataclass
from typing import Any

import urllib3
from django.conf import settings

# Discord's JSON error codes.
UNKNOWN_CHANNEL = 10003
TAG_REQUIRED = 40067
THREAD_LOCKED = 160005
FORUM_NEEDS_A_THREAD = 220001
NOT_A_FORUM = 220003
BAD_MESSAGE = (50006, 50035, 200000, 200001, 240000)  # empty, malformed, or blocked by a filter

# Long, since retrying after a read timeout can send the message twice.
TIMEOUT = urllib3.Timeout(connect=10, read=60)


@dataclass(frozen=True)
class Response:
    status: int = 0  # 0 if none came
    code: int | None = None
    error: str = ""
    channel: str = ""  # the channel or thread that received the message
    wait: float = 0  # seconds until the rate limit allows another
    is_global: bool = False  # the wait is for every webhook

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


def execute(url: str, content: dict[str, Any], thread: str = "") -> Response:
    # With no version in the path Discord answers as version 6, whose waits are in milliseconds.
    address = re.sub(r"/api(/v\d+)?/webhooks/", "/api/v10/webhooks/", url, count=1)
    # Without `wait`, it answers before it has saved the message, and hides a failure.
    address += ("&" if "?" in url else "?") + "wait=true" + (thread and f"&thread_id={thread}")
    site = urllib3.util.parse_url(settings.ADDRESS).url  # in ASCII
    try:
        with urllib3.PoolManager(retries=False, timeout=TIMEOUT) as pool:
            response = pool.request(
                "POST",
                address,
                json=content,
                headers={"User-Agent": f"DiscordBot ({site}, 1.0) Candil"},
                redirect=False,
                preload_content=False,
            )
            with response:
                return _parse_response(response, response.read(65536))
    except urllib3.exceptions.HTTPError as error:
        return Response(error=type(error).__name__)  # not its message, which has the secret URL


def _parse_response(response: urllib3.BaseHTTPResponse, body: bytes) -> Response:
    try:
        said = json.loads(body)
    except ValueError:
        said = None
    if not isinstance(said, dict):  # as from Cloudflare
        said = {}
    headers, wait = response.headers, 0.0
    if response.status == 429:
        wait = max(_seconds(said.get("retry_after"), headers.get("Retry-After")), 0.1)
    elif headers.get("X-RateLimit-Remaining") == "0":
        wait = _seconds(headers.get("X-RateLimit-Reset-After"))
    code = said.get("code") if isinstance(said.get("code"), int) else None
    error = f"{response.status} {said.get('message') or response.reason or ''}"
    channel = str(said.get("channel_id"))
    return Response(
        response.status,
        code,
        f"{error} ({code})" if code else error,
        channel if re.fullmatch(r"[0-9]{1,20}", channel) else "",
        wait,
        said.get("global") is True or "X-RateLimit-Global" in headers,
    )


def _seconds(*values: object) -> float:
    """The first value that is a number, capped at a day. A minute if there is none."""
    for value in values:
        if re.fullmatch(r"\d+(\.\d+)?", str(value), re.ASCII):
            return min(float(str(value)), 24 * 3600)
    return 60
