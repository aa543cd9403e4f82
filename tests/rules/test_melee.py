from dataclasses import replace
from fractions import Fraction

import pytest

from rules.d100.attacks import Attack
from rules.d100.orders import Action, Mode
from rules.d100.sheet import Melee, State
from rules.d100.turn_actions import ReadyWeapon
from rules.engine import Seal, Text
from tests.support.engine import KNIFE, SWORD, Game, attack, sheet

AXE = Melee(Text("Axe"), big=True, heavy=True, sharp=True)


@pytest.mark.parametrize(
    ("weapon", "roll", "damage"),
    [
        (None, 37, 10),
        (KNIFE, 37, 13),
        (SWORD, 37, 16),
        (AXE, 37, 19),
        (None, 44, 8),
        (KNIFE, 44, 11),
        (SWORD, 44, 44),
        (AXE, 11, 11),
        (None, 46, 0),
    ],
)
def test_the_dice_and_the_weapon_set_the_damage(weapon, roll, damage):
    ana = sheet(skills={"fight": 45}).with_weapon("held", weapon or KNIFE)
    game = Game(ana=ana, ogre=sheet(body=500))
    game.do(Attack("ana", "ogre", weapon and "held"), roll)
    assert game["ogre"].taken == damage


def test_the_house_can_count_a_tens_zero_as_nothing():
    game = Game("ana", "thug", house={"zero_tens": 0})
    game.do(Attack("ana", "thug"), 5)
    assert game["thug"].taken == 5


def test_an_exotic_weapon_needs_its_own_skill():
    ana = sheet().with_weapon("chain", Melee(Text("Chain"), skill="s1"))
    (entry,) = Game("thug", ana=ana).do(Attack("ana", "thug", "chain"))
    assert entry.outcome == "automatic_failure"


@pytest.mark.parametrize(
    ("option", "state", "damage"),
    [
        ("Thug dies", State.DEAD, 0),
        ("Thug is knocked out", State.KNOCKED_OUT, 0),
        ("Thug takes an ordinary wound", State.AWAKE, 11),
    ],
)
def test_a_critical_waits_for_the_gm(option, state, damage):
    game = Game("ana", "thug")
    game.do(Attack("ana", "thug"), 1)
    assert game["thug"] == sheet()
    game.choose(option)
    assert (game["thug"].state, game["thug"].taken) == (state, damage)


def test_a_fumble_hurts_the_attacker_or_knocks_her_out():
    game = Game("ana", "thug")
    game.do(Attack("ana", "thug", "sword"), 100)
    assert "Ana is knocked out" in game.options
    game.choose("Ana is hurt by their own attack")
    assert game["ana"].taken == 26


def test_failed_doubles_can_drop_the_weapon_until_it_is_picked_up():
    game, stab = Game("ana", "thug"), Attack("ana", "thug", "knife")
    game.do(stab, 77)
    game.choose("Ana drops the weapon")
    assert game.objections(stab) == ["dropped"]
    game.do(ReadyWeapon("ana", "knife", Action.PICK_UP))
    assert game.objections(stab) == []


def test_failed_doubles_can_cost_the_next_rounds_initiative():
    game = Game("ana", "thug").fight("ana", "thug")
    game.round(77, ana=attack("thug"))
    game.choose("Ana acts last in the next round")
    assert game.encounter.sequence == ["thug", "ana"]
    game.round()
    assert game.encounter.sequence == ["ana", "thug"]


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"shots": 2}, "one_blow"),
        ({"mode": Mode.BURST}, "one_blow"),
        ({"victim": "ana"}, "own_target"),
        ({"victim": "ghost"}, "not_in_play"),
        ({"weapon": "axe"}, "no_weapon"),
    ],
)
def test_blows_that_make_no_sense(change, rule):
    assert Game("ana", "thug").objections(replace(Attack("ana", "thug"), **change)) == [rule]


def test_only_a_blow_at_a_player_character_is_sealed():
    table = Game("ana", "ben", "thug").table
    assert Attack("ana", "thug").plan(table).seal is Seal.NEVER
    assert Attack("ana", "ben").plan(table).seal is Seal.UNLESS_OPEN_DICE


def test_the_odds_of_each_wound_are_for_the_gm_alone():
    game = Game("thug", ana=sheet(skills={"fight": 15}))
    odds = game.odds(Attack("ana", "thug"))
    assert odds.hidden == {"light": Fraction(7, 100), "moderate": Fraction(7, 100)}
    assert odds.open.keys() == {"success", "good_doubles", "bad_doubles"}
