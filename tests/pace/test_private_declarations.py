"""In an encounter, the table's waits go on as if nothing had been declared in private."""

import pytest

from campaign.pace.actions import passing, timing
from campaign.play import queue
from campaign.play.actions import posting
from campaign.threads.models import GMS
from tests.secrecy.walk import undone
from tests.support.desk import declare
from tests.support.pacing import START, awaited, say, state, subjects, tick


def in_private(fight):
    tries = posting.Declaration("slip away")
    return posting.publish(fight.ana, fight.scene, "", fight.ines, tries, GMS).intention


def seen_by_the_table(fight):
    tick()
    now = state(fight)
    waits = [(str(wait.character), wait.since, wait.due) for wait in now.waits]
    return waits, [(str(each.character), each.late) for each in now.passes]


@pytest.mark.parametrize("withdrawing", [False, True])
def test_neither_declaring_nor_withdrawing_moves_a_wait(fight, later, withdrawing):
    timing.set_pace(fight.gm, 24)
    tick()

    def play(declaring):
        later(START)
        later(hours=2)
        say(fight, fight.tomas)
        declared = declaring and in_private(fight)
        yield seen_by_the_table(fight)
        later(hours=2)
        if declared and withdrawing:
            posting.withdraw(fight.ana, declared)
        yield seen_by_the_table(fight)
        for hours in (16, 5):
            later(hours=hours)
            yield seen_by_the_table(fight)

    with undone():
        innocent = list(play(declaring=False))
    assert innocent[-1][1] == [("Inés", True), ("Tomás", True)]
    assert list(play(declaring=True)) == innocent


@pytest.mark.parametrize("orders", ["", "I keep watch."])
def test_its_player_is_not_chased_and_the_declaration_stands(fight, later, orders):
    timing.set_pace(fight.gm, 24)
    passing.set_standing_orders(fight.ana, fight.ines, orders)
    declare(fight, "ben", "dodge")
    in_private(fight)
    tick()
    assert (awaited(fight, "ana"), awaited(fight, "gm")) == (["GM"], ["GM"])
    told = []
    for hours in (20, 5):
        later(hours=hours)
        told += [each for each in subjects(tick()) if each.startswith("ana")]
    assert told == ["ana: Time ran out, but what Inés declared in private stands"] * bool(orders)
    assert awaited(fight) == ["GM"]
    queued = [each.text for each in queue.waiting_for(fight.gm.user)]
    assert ("slip away" in queued, "I keep watch." in queued) == (True, False)
