from dataclasses import replace

import pytest

from rules.d100.attacks import Attack
from rules.d100.initiative import EndEncounter, Initiative, Reorder
from rules.d100.orders import Action, Order
from rules.d100.sheet import State, Stun
from tests.support.engine import (
    DODGE,
    PISTOL,
    PLAYERS,
    Game,
    Objected,
    attack,
    kinds,
    of_kind,
    sheet,
)


def test_the_perfect_roll_then_high_successes_then_low_failures():
    game = Game(*PLAYERS, "thug")
    game.do(Initiative((*PLAYERS, "thug")), 100, 2, 61, 60, 1, 77)
    assert game.encounter.sequence == ["eva", "dan", "ben", "cleo", "thug", "ana"]
    assert not any(check.doubles for check in game.log[0].detail["checks"])


def test_wounds_slow_initiative():
    game = Game("ben", ana=sheet(wounds=[13]))
    game.do(Initiative(("ana", "ben")), 55, 5)
    assert game.encounter.sequence == ["ben", "ana"]


def test_a_tie_goes_to_speed_and_then_to_a_roll_off():
    game = Game("ana", "ben", cleo=sheet(speed=61))
    (entry,) = game.do(Initiative(("ana", "ben", "cleo")), 30, 30, 30, 7, 7, 20, 80)
    assert game.encounter.sequence == ["cleo", "ben", "ana"]
    assert [each["roll"] for each in entry.detail["roll_offs"]] == [7, 7, 20, 80]


@pytest.mark.parametrize(
    ("roll_off", "order"), [((10, 90), ["thug", "ana", "ben"]), ((90, 10), ["ana", "thug", "ben"])]
)
def test_a_latecomer_can_win_or_lose_a_roll_off(roll_off, order):
    game = Game("ana", "ben", "thug")
    game.do(Initiative(("ana", "ben")), 50, 20)
    game.do(Initiative(("thug",)), 50, *roll_off)
    assert game.encounter.sequence == order


def test_a_latecomer_is_measured_against_earlier_roll_offs():
    game = Game("ana", "ben", "thug")
    game.do(Initiative(("ana", "ben")), 50, 50, 80, 20)
    game.do(Initiative(("thug",)), 50, 40)
    assert game.encounter.sequence == ["ana", "thug", "ben"]


def test_initiative_is_rolled_once_by_two_or_more():
    game = Game("ana", "ben", "thug")
    assert game.objections(Initiative(("ana",))) == ["two_combatants"]
    assert game.objections(Initiative(("ana", "ben"), ("thug",))) == ["not_in_encounter"]
    game.do(Initiative(("ana", "ben")), 50, 20)
    assert game.objections(Initiative(("ana",))) == ["rolled_initiative"]


def test_the_gms_order_survives_a_latecomer():
    game = Game("ana", "ben", "cleo", "thug")
    game.do(Initiative(("ana", "ben", "cleo")), 50, 40, 30)
    game.do(Reorder(("cleo", "ana")))
    game.do(Initiative(("thug",)), 90)
    assert game.encounter.sequence == ["cleo", "ana", "thug"]
    assert game.objections(Reorder(())) == ["nobody_left"]
    assert game.objections(Reorder(("ben",))) == ["moved_on"]


def test_surprise_costs_the_order_and_the_defence_for_one_round():
    game = Game("ana", "thug")
    game.do(Initiative(("ana", "thug"), surprised=("ana",)), 50, 90)
    assert game.encounter.sequence == ["thug", "ana"]
    assert game.objections(game.proceed(ana=DODGE)) == ["surprised"]
    game.round()
    assert game.encounter.sequence == ["ana", "thug"]
    assert game.objections(game.proceed(ana=DODGE)) == []


def test_a_latecomer_can_spring_a_surprise_in_a_later_round():
    game = Game("ana", "ben", "thug")
    game.do(Initiative(("ana", "ben")), 50, 40)
    game.round()
    game.do(Initiative(("thug",), surprised=("ana",)), 90)
    assert game.encounter.sequence == ["ben", "thug", "ana"]
    game.round()
    assert game.encounter.sequence == ["ana", "ben", "thug"]


def test_a_round_runs_in_order():
    game = Game("ana", "thug").fight("thug", "ana")
    entries = game.round(90, 91, ana=attack("thug"), thug=attack("ana"))
    assert kinds(entries) == ["round_begins", "attack", "attack", "round_ends"]
    assert [entry.plan.actor for entry in entries[1:3]] == ["thug", "ana"]
    assert game.encounter.round == 2


def test_a_round_can_go_turn_by_turn_and_a_stale_form_is_refused():
    game = Game("ana", "ben", "thug").fight("ben", "thug", "ana")
    first = game.proceed(False, ben=DODGE, ana=attack("thug"), thug=attack("ana"))
    assert kinds(game.do(first, 90)) == ["round_begins", "attack"]
    assert game.objections(first) == ["moved_on"]
    assert kinds(game.round(90, whole=False)) == ["attack", "round_ends"]


def test_a_players_other_business_halts_the_round_and_takes_all_of_it():
    game = Game("ana", "thug").fight("ana", "thug")
    assert kinds(game.round(ana=Order(Action.OTHER), thug=attack("ana")))[1:] == ["aside"]
    assert game.objections(Attack("ana", "thug")) == ["acted"]
    assert kinds(game.round(90)) == ["attack", "round_ends"]


def test_other_business_halts_the_round_after_a_stun_is_shaken_off():
    game = Game("thug", ana=sheet(stun=Stun(0))).fight("ana", "thug")
    entries = game.round(10, ana=Order(Action.OTHER), thug=attack("ana"))
    assert kinds(entries) == ["round_begins", "recover", "aside"]


def test_a_failed_roll_against_a_stun_is_a_whole_turn():
    game = Game("thug", ana=sheet(stun=Stun(0))).fight("ana", "thug")
    assert kinds(game.round(90, whole=False, thug=attack("ana"))) == ["round_begins", "recover"]


def test_the_gm_redirects_an_attack_whose_target_has_fallen():
    game = Game("ana", "ben", "boss", thug=sheet(body=40)).fight("ana", "ben", "thug", "boss")
    game.round(45, ana=attack("thug", "pistol"), ben=attack("thug"), thug=attack("ana"))
    game.choose("Thug dies")
    assert list(game.options) == [
        "Ben attacks Boss · unarmed",
        "Ben holds back",
        "Ben attacks Thug · unarmed",
    ]
    assert kinds(game.choose("Ben holds back")) == ["aside", "round_ends"]


@pytest.mark.parametrize(
    ("ana", "order", "rule"),
    [
        (sheet(pistol=replace(PISTOL, loaded=0)), attack("thug", "pistol"), "no_ammunition"),
        (sheet(stun=Stun(1)), attack("thug"), "stunned"),
        (sheet(state=State.KNOCKED_OUT), attack("thug"), "knocked_out"),
        (sheet(), attack("thug", guarded=True), "attacking"),
    ],
)
def test_an_impossible_order_is_refused_before_any_die_unless_overridden(ana, order, rule):
    game = Game("thug", ana=ana).fight("ana", "thug")
    with pytest.raises(Objected, match=f"^{rule}$"):
        game.round(ana=order)
    assert game.log == []
    assert len(of_kind("attack", game.round(90, ana=order, override=True))) == 1


def test_the_dead_attack_only_by_override():
    game = Game("thug", ana=sheet(state=State.DEAD))
    assert game.objections(Attack("ana", "thug")) == ["dead"]
    assert game.do(Attack("ana", "thug"), 90, override=True)[0].overridden == ["dead"]


def test_one_attack_in_a_round():
    game = Game("ana", "thug").fight("ana", "thug")
    game.do(Attack("ana", "thug"), 90)
    assert game.objections(Attack("ana", "thug")) == ["acted"]


def test_an_encounter_ends_once():
    game = Game("ana", "thug").fight("ana", "thug")
    game.do(EndEncounter())
    assert game.objections(EndEncounter()) == ["no_encounter"]
