from dataclasses import replace

import pytest

from rules.d100.attacks import Attack
from rules.d100.clock import PassTime
from rules.d100.defence import Guard
from rules.d100.first_aid import LIGHT_WOUNDS, Treat
from rules.d100.orders import Action
from rules.d100.sheet import State
from rules.d100.turn_actions import ReadyWeapon
from rules.engine import Seal
from tests.support.engine import Game, sheet

CARE = Treat("ben", "ana", "w1")
CALM_CARE = replace(CARE, relaxed=True)


def ward(*wounds, skill=50, house=None):
    medic = sheet(skills={"first_aid": skill})
    return Game("thug", ana=sheet(wounds=wounds), ben=medic, house=house)


def unhealed(game):
    return [wound.unhealed for wound in game["ana"].wounds.values()]


@pytest.mark.parametrize(("roll", "left", "treated"), [(40, 6, True), (51, 20, False)])
def test_a_medic_under_fire_heals_the_sum_of_the_dice(roll, left, treated):
    game = ward(20)
    (entry,) = game.do(CARE, roll)
    assert (unhealed(game), game["ana"].wounds["w1"].treated) == ([left], treated)
    assert entry.plan.seal is Seal.UNLESS_OPEN_DICE


def test_a_wound_heals_no_more_than_it_dealt_however_often_it_is_treated():
    game = ward(16, 20)
    game.do(CALM_CARE, 99)
    game.do(CALM_CARE, 99, override=True)
    assert unhealed(game) == [0, 20]


def test_light_wounds_share_one_roll_oldest_first():
    game = ward(6, 20, 7, 8)
    game.do(replace(CARE, wound=LIGHT_WOUNDS), 37)
    assert unhealed(game) == [0, 20, 3, 8]
    assert game.objections(CARE) == ["no_wound"]


@pytest.mark.parametrize(("damage", "left"), [(24, 4), (25, 25)])
def test_in_calm_only_a_severe_wound_can_be_botched(damage, left):
    game = ward(damage)
    assert ("sure_care" in game.odds(CALM_CARE).open) == (left < damage)
    game.do(CALM_CARE, 100)
    assert unhealed(game) == [left]


def test_the_untrained_help_only_in_calm_and_on_mind():
    assert ward(20, skill=None).do(CARE)[0].outcome == "automatic_failure"
    (entry,) = ward(20, skill=None).do(CALM_CARE, 31)
    assert (entry.target, entry.outcome) == (30, "failure")


@pytest.mark.parametrize(
    ("damage", "roll", "minutes"),
    [(12, 90, 10), (20, 90, 10), (25, 90, 120), (12, 11, 10), (20, 11, 120), (25, 11, 1440)],
)
def test_the_wait_before_another_try(damage, roll, minutes):
    game, care = ward(damage), replace(CARE, wound=LIGHT_WOUNDS if damage == 12 else "w1")
    game.do(care, roll)
    game.do(PassTime(("ana",), minutes - 1))
    assert game.objections(care) == ["must_wait"]
    game.do(PassTime(("ana",), 1))
    assert game.objections(care) == []


def test_the_house_sets_the_waits():
    game = ward(20, house={"wait_failed": 0})
    game.do(CARE, 90)
    assert game.objections(CARE) == []


def test_treatment_stops_the_bleeding_and_can_restore_lost_blood():
    game = ward(25)
    game.do(PassTime(("ana",), 25))
    game.do(CARE, 9)
    game.do(PassTime(("ana",), 1440))
    assert unhealed(game) == [11]
    game.do(CARE, 9)
    assert unhealed(game) == [0]


def test_the_dying_can_be_brought_back_but_not_the_dead():
    game = ward(62)
    game.do(CARE, 40)
    assert game["ana"].incapacity is None
    game = Game("ben", ana=sheet(wounds=[62], state=State.DEAD))
    assert game.objections(CARE) == ["past_help"]


def test_she_treats_herself_with_her_own_penalty():
    assert ward(20).do(replace(CARE, healer="ana"), 90)[0].target == 50


@pytest.mark.parametrize(("kit", "rules"), [("improvised", []), ("none", ["no_kit"])])
def test_first_aid_needs_some_kind_of_kit(kit, rules):
    assert ward(20).objections(replace(CARE, kit=kit)) == rules


@pytest.mark.parametrize("actor", ["ana", "ben"])
def test_neither_healer_nor_patient_does_anything_else(actor):
    game = ward(20).fight("ana", "ben", "thug")
    game.do(CARE, 40)
    assert game.objections(Attack(actor, "thug")) == ["tending"]
    assert game.objections(Attack("thug", actor, guard=Guard())) == ["tending"]
    game = ward(20).fight("ana", "ben", "thug")
    game.do(Attack(actor, "thug"), 90)
    assert game.objections(CARE) == ["fighting"]
    game = ward(20).fight("ana", "ben", "thug")
    game.do(ReadyWeapon(actor, "pistol", Action.RELOAD))
    assert game.objections(CARE) == ["acted"]
