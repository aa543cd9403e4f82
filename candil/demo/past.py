"""Plays part of the demo in the past, since the log's times cannot be changed afterwards."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import time_machine
from django.db.models.signals import post_save
from django.utils import timezone

from campaign.threads.models import Post


@contextmanager
def days_ago(first: float, last: float) -> Iterator[None]:
    """Sets the process's clock back. Each post moves it part of the way from `first` to `last`."""
    now, gaps = timezone.now(), random.Random(first)
    end = now - timedelta(days=last)
    with time_machine.travel(now - timedelta(days=first)) as clock:

        def wait(created: bool, **_signal: object) -> None:
            if created:
                clock.shift((end - timezone.now()) * gaps.uniform(0.02, 0.14))

        post_save.connect(wait, sender=Post)
        try:
            yield
        finally:
            post_save.disconnect(wait, sender=Post)
