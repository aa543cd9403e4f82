from datetime import timedelta

import pytest
import time_machine
from django.test import override_settings

from campaign.table.models import Change
from rules.d100.initiative import Initiative
from tests.support.cast import Cast, key
from tests.support.pacing import START, tick

ADDRESS = "https://lamp.example"


@pytest.fixture
def later():
    """Time stands still from `START`, but for this."""
    with time_machine.travel(START, tick=False) as clock:

        def move(to=None, **span):
            clock.move_to(to) if to else clock.shift(timedelta(**span))

        yield move


@pytest.fixture(scope="session")
def saved_opening(snapshot):
    def build():
        cast = Cast()
        Change.objects.all().delete()  # taking their seats is not news
        cast.first_mail = tick()
        return cast

    with time_machine.travel(START, tick=False), override_settings(ADDRESS=ADDRESS):
        return snapshot(build)


@pytest.fixture
def cast(db, later, settings, saved_opening):
    """The GM has opened a scene, and both players have been told."""
    settings.ADDRESS = ADDRESS
    return saved_opening.restore()


@pytest.fixture
def fight(cast, dice):
    dice.load(cast.gm, [(100, 10), (100, 60)])
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.tomas)))))
    tick()
    return cast
