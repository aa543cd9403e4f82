import gc

import pytest
from django.core.cache import cache
from django.core.management.commands import flush
from django.db import connections
from django.utils import translation
from hypothesis import settings

from campaign.ledger import entropy, guard
from tests.support.cast import Cast
from tests.support.crew import Crew
from tests.support.dice import LoadedDice
from tests.support.services import (  # noqa: F401
    pytest_addoption,
    pytest_runtest_setup,
    pytest_sessionfinish,
    pytest_terminal_summary,
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _collect_garbage_as_the_server_does():
    """Each parsed page is thousands of objects, and would set off a search of all that is held."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _teardown_lifts_the_triggers():
    handle = flush.Command.handle

    def lifted(self, **options):
        with guard.suspended(connections[options["database"]]):
            return handle(self, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flush.Command, "handle", lifted)
        yield


@pytest.fixture(autouse=True)
def _no_rate_limits_carried_over():
    cache.clear()


@pytest.fixture(autouse=True)
def _no_language_carried_over():
    translation.deactivate()


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def crew(db):
    return Crew()


@pytest.fixture
def dice(monkeypatch):
    loaded = LoadedDice(entropy.new_secret)
    monkeypatch.setattr(entropy, "new_secret", loaded)
    return loaded
