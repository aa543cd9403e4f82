"""Each of a d100 GM's choices keeps its cause, or says why it has none."""

from dataclasses import replace

import pytest

from rules.d100.attacks import AssignAutomaticFire
from rules.d100.breakdowns import Challenge
from rules.d100.defence import Hit
from rules.d100.sheet import Cause, State
from rules.d100.stage import Stage
from rules.engine import Choice, Seal
from tests.support.engine import SYSTEM, Game, attack, sheet


def without(table, *actors):
    gone = {actor: replace(table[actor], retired=True) for actor in actors}
    return replace(table, actors={**table.actors, **gone})


def reason(choice, table):
    closing = SYSTEM.engine.closing(choice, table)
    assert closing is None or closing.reason in {*SYSTEM.wording.closings, "left_play"}
    return closing and closing.reason


@pytest.mark.parametrize(
    ("code", "face", "about"),
    [("critical", 1, "thug"), ("fumble", 100, "ana"), ("bad_doubles", 88, "ana")],
)
def test_what_an_attack_left_to_choose_goes_with_its_character(code, face, about):
    game = Game("ana", "thug").fight("ana", "thug")
    game.round(face, ana=attack("thug", "pistol"))
    assert (game.choice.code, reason(game.choice, game.table)) == (code, None)
    assert reason(game.choice, without(game.table, about)) == "left_play"


def test_a_failed_challenge_goes_with_its_character():
    game = Game("ana")
    game.do(Challenge("ana"), 90)
    assert reason(game.choice, game.table) is None
    assert reason(game.choice, without(game.table, "ana")) == "left_play"


def test_automatic_fire_lands_while_anyone_is_left_to_hit():
    table = Game("ana", "thug", "boss").table
    hits = tuple(
        Hit("ana", victim, 20, 20, Cause.BULLET, Seal.NEVER) for victim in ("thug", "boss")
    )
    choice = Choice("spray", "ana", (AssignAutomaticFire(hits[:1]), AssignAutomaticFire(hits)))
    assert reason(choice, without(table, "ana", "thug")) is None
    assert reason(choice, without(table, "thug", "boss")) == "victim_gone"


def test_an_attack_goes_ahead_when_its_target_is_up_again():
    game = Game("ana", "boss", thug=sheet(state=State.KNOCKED_OUT)).fight("ana", "thug", "boss")
    game.round(ana=attack("thug", "pistol"))
    choice = game.choice
    assert reason(choice, game.table) is None
    assert reason(choice, replace(game.table, stage=Stage())) == "out_of_encounter"
    game.table, game.agenda = game.table.with_sheet("thug", sheet()), []
    assert reason(choice, game.table) == "target_up"
    game.do(SYSTEM.engine.closing(choice, game.table).instead, 5)
    assert (game["thug"].taken > 0, game["boss"].taken) == (True, 0)
