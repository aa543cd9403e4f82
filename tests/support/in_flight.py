"""A page can send a save as it closes, which must not meet the emptying of the database."""

import threading

import pytest
from django.core.signals import request_finished, request_started

QUIET = 0.1  # seconds, for a request that has been sent and not yet begun


@pytest.fixture(autouse=True)
def requests_end_first(transactional_db):
    serving, change, here = set(), threading.Condition(), threading.current_thread()

    def note(signal, **details):
        if (thread := threading.current_thread()) is not here:
            with change:
                (serving.add if signal is request_started else serving.discard)(thread)
                change.notify()

    for signal in (request_started, request_finished):
        signal.connect(note)
    yield
    with change:
        while change.wait(QUIET) or any(thread.is_alive() for thread in serving):
            pass
    for signal in (request_started, request_finished):
        signal.disconnect(note)
