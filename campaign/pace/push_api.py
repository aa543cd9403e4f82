"""Talks to the browsers' push services, through a child process that runs `push_sender`.

pywebpush and its dependencies take over 20 MB, which a web worker that runs the background jobs
would hold for good.
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

TIMEOUT = 10  # seconds to connect, and again to answer
DEADLINE = 45  # seconds for a whole batch, since a service could answer a byte at a time
TTL = 24 * 60 * 60  # seconds for which a service holds a message for a device that is offline


class Message(msgspec.Struct):
    endpoint: str
    p256dh: str
    auth: str
    text: str


class Batch(msgspec.Struct):
    private_key: str
    contact: str  # whom a push service may write to about this site
    messages: Sequence[Message]
    timeout: float


class Response(msgspec.Struct):
    status: int = 0  # 0 if none came
    error: str = ""
    wait: int = 0  # seconds that the service asks for before the next try
    has_bad_keys: bool = False

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_gone(self) -> bool:
        """Whether the subscription can never work again."""
        return self.status in (404, 410) or self.has_bad_keys

    @property
    def is_temporary(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


def _run_sender(command: str, given: bytes = b"") -> bytes:
    return subprocess.run(
        [sys.executable, "-m", "campaign.pace.push_sender", command],
        cwd=Path(__file__).parents[2],  # a checkout is not on the module path
        input=given,
        stdout=subprocess.PIPE,
        timeout=DEADLINE,
        check=True,
    ).stdout


def make_keys() -> tuple[str, str]:
    """A new private key and its public key, in the form that browsers take."""
    private, public = _run_sender("keys").decode().split()
    return private, public


def send(private_key: str, contact: str, messages: Sequence[Message]) -> list[Response]:
    """Sends them all at once, so that a slow service delays no other. One response for each."""
    batch = Batch(private_key, contact, messages, TIMEOUT)
    missing = ""
    try:
        lines = _run_sender("send", msgspec.json.encode(batch))
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError) as stopped:
        lines, missing = stopped.stdout or b"", type(stopped).__name__
    answered = dict(msgspec.json.Decoder(tuple[int, Response]).decode_lines(lines))
    return [answered.get(index, Response(error=missing)) for index in range(len(messages))]
