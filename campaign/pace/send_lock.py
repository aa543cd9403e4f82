"""Lets one process at a time send each kind of message.

It uses a file lock, which never expires during a slow send and is freed if its process dies.
"""

import fcntl
from collections.abc import Callable
from functools import wraps

from django.conf import settings

Job = Callable[[], None]


def one_at_a_time(name: str) -> Callable[[Job], Job]:
    """A decorator. While the job runs, any other call to it returns at once."""

    def decorate(job: Job) -> Job:
        @wraps(job)
        def alone() -> None:
            with (settings.DATA / f"{name}.lock").open("w") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return
                job()

        return alone

    return decorate
