"""When a severe wound bleeds, what stops it, and what the passing of time announces."""

from dataclasses import replace

import pytest

from rules.d100.attacks import Attack
from rules.d100.clock import PassTime
from rules.d100.first_aid import Treat
from rules.d100.harm import Harm
from rules.d100.sheet import Cause, Stun
from rules.dice import parse
from tests.support.engine import DODGE, Game, attack, sheet

CARE = Treat("ben", "ana", "w1")
STAB = Harm("ana", parse("41"), Cause.BLADE)


def unhealed(game):
    return [wound.unhealed for wound in game["ana"].wounds.values()]


def announced(entry):
    changes = ("stun_ended", "treatable", "weakened", "bled_out")
    return {c: [ref["id"] for ref in entry.summary[c]] for c in changes if entry.summary.get(c)}


def test_an_action_before_the_wound_does_not_make_it_bleed():
    game = Game("thug", "ana").fight("ana", "thug")
    game.round(90, 30, ana=attack("thug"), thug=attack("ana", "pistol"))
    assert unhealed(game) == [30]
    assert game["ana"].wounds["w1"].bleeds


def test_the_dodge_that_fails_comes_before_the_wound():
    game = Game("thug", "ana").fight("ana", "thug")
    game.round(30, 90, ana=DODGE, thug=attack("ana", "pistol"))
    assert unhealed(game) == [30]


@pytest.mark.parametrize(("acts_again", "left"), [(False, [42, 41]), (True, [42, 42])])
def test_an_earlier_wound_bleeds_once_whatever_follows(acts_again, left):
    game = Game("thug", ana=sheet(body=100, wounds=[41])).fight("ana", "thug")
    game.do(Attack("ana", "thug"), 90)
    game.do(STAB)
    if acts_again:
        game.do(Attack("ana", "thug"), 90, override=True)
    game.round()
    assert unhealed(game) == left
    game.round()
    assert unhealed(game) == left


@pytest.mark.parametrize(
    ("skill", "faces", "left", "told"),
    [
        (50, [90], 25, "stops"),
        (50, [99], 25, "stops"),
        (None, [], 25, "stops"),
        (50, [100], 49, "goes_on"),
    ],
)
def test_first_aid_that_heals_nothing_stops_the_bleeding_unless_fumbled(skill, faces, left, told):
    game = Game(ana=sheet(wounds=[25]), ben=sheet(skills={"first_aid": skill}))
    (entry,) = game.do(CARE, *faces)
    game.do(PassTime(("ana",), 120))
    assert (unhealed(game), entry.summary["bleeding"]) == ([left], told)
    assert not game["ana"].wounds["w1"].treated


def test_first_aid_stops_only_the_wound_that_it_is_for():
    game = Game("ben", ana=sheet(body=100, wounds=[41, 41]))
    game.do(CARE, 90)
    game.do(PassTime(("ana",), 10))
    assert unhealed(game) == [41, 43]


def test_a_later_fumble_does_not_start_the_bleeding_again():
    game = Game("ben", ana=sheet(wounds=[25]))
    game.do(CARE, 90)
    game.do(PassTime(("ana",), 120))
    (entry,) = game.do(CARE, 100)
    assert not game["ana"].wounds["w1"].bleeds
    assert "bleeding" not in entry.summary


@pytest.mark.parametrize(
    ("state", "minutes", "told"),
    [
        (sheet(stun=Stun(2, halved=True)), 1, {"stun_ended": ["ana"]}),
        (sheet(wounds=[25]), 5, {}),
        (sheet(wounds=[25]), 60, {"weakened": ["ana"]}),
        (sheet(wounds=[25], stun=Stun(2)), 600, {"bled_out": ["ana"]}),
    ],
)
def test_time_announces_beforehand_what_it_will_end_or_cause(state, minutes, told):
    (entry,) = Game("ben", ana=state).do(PassTime(("ana", "ben"), minutes))
    assert announced(entry) == told
    assert entry.plan.summary == entry.summary


def test_the_end_of_a_wait_is_announced_once():
    game = Game("ben", ana=sheet(wounds=[20]))
    game.do(CARE, 90)
    told = [announced(*game.do(PassTime(("ana",), 5))) for _ in range(3)]
    assert told == [{}, {"treatable": ["ana"]}, {}]


def test_only_the_gm_hears_how_an_npcs_wounds_go():
    game = Game("ben", thug=sheet(body=100, wounds=[25, 41]))
    game.do(replace(CARE, patient="thug"), 90)
    (entry,) = game.do(PassTime(("thug",), 120))
    assert announced(entry) == {}
    assert entry.result.effects["bleeding"][0]["penalty"]
    assert [ref["id"] for ref in entry.result.effects["treatable"]] == ["thug"]
