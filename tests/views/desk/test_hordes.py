"""Changing a horde keeps the progress made. A new one starts again."""

import pytest

from campaign.play.board import Board
from rules.d100.attacks import Attack
from rules.d100.orders import HORDE
from tests.support.cast import key
from tests.support.desk import error, fill, free_roll


def kill(cast, dice, zombies):
    for _zombie in range(zombies):
        dice.load(cast.gm, 11)
        cast.finish(cast.roll(Attack(key(cast.ines), HORDE, "f1"), override="Quick hands"))


def progress(cast):
    horde = Board(cast.campaign, cast.scene).table.stage.encounter.horde
    return horde.killed, horde.goal, horde.size


@pytest.fixture
def room(cast):
    desk = fill(free_roll(cast), "horde", None, piece="clear")
    desk.press("Save horde", {"horde-size": "3"}).press("Finish")
    return cast


def test_more_zombies_keep_the_count_of_the_dead(room, dice):
    kill(room, dice, 2)
    desk = fill(free_roll(room), "horde", "Save horde", size="5")
    assert "2 of 5 killed" in desk.texts(".card")[0]
    assert progress(room) == (2, 5, 5)


def test_a_goal_short_of_all_is_kept(room):
    fill(free_roll(room), "horde", "Save horde", goal="2").press("Finish")
    fill(free_roll(room), "horde", "Save horde", size="5")
    assert progress(room) == (0, 2, 5)


def test_there_cannot_be_fewer_zombies_than_have_died(room, dice):
    kill(room, dice, 2)
    assert "dead already: 2" in error(fill(free_roll(room), "horde", "Save horde", size="1"))


def test_the_next_room_is_an_action_of_its_own(room, dice):
    kill(room, dice, 3)
    assert "use “New horde”" in error(fill(free_roll(room), "horde", "Save horde", size="3"))
    desk = fill(free_roll(room), "new_horde", "Add new horde")
    assert "0 of 3 killed" in desk.texts(".card")[0]
    assert progress(room) == (0, 3, 3)
