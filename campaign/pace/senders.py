"""Lets one process at a time send each kind of message.

A lock on a file lasts through any timeout, and ends the moment that its process dies.
"""

import fcntl
from collections.abc import Callable
from functools import wraps

from django.conf import settings

Job = Callable[[], None]


def one_at_a_time(name: str) -> Callable[[Job], Job]:
    """While the job runs, any other call returns at once, and so is free for other work."""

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
