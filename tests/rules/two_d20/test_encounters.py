import pytest

from rules.two_d20.interludes import EndEncounter
from rules.two_d20.sheet import Distance
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange, EndTurns, Move
from tests.rules.two_d20.game import (
    HIT,
    MISS,
    ZONES,
    Game,
    attack,
    blow,
    dying,
    gun,
    sheet,
    trial,
)

BY_THE_THUG = Place(beside="thug")


def needs(game, step):
    return step.plan(game.table).summary["needs"]


def test_players_go_first_in_any_order():
    game = Game().fight("thug", "ana", "ben")
    for player in ("ben", "ana"):
        assert game.objections(trial("thug")) == ["players_first"]
        game.do(trial(player), *MISS)
    assert game.objections(trial("thug")) == []


def test_nobody_waits_for_a_player_who_cannot_act():
    game = Game(ana=dying(), ben=sheet(stunned=True)).fight()
    assert game.objections(trial("thug")) == []


def test_a_point_of_threat_moves_one_npc_ahead_for_one_round():
    game = Game(threat=1).fight()
    game.do(Move("thug", Place(1), early=True))
    game.do(trial("thug", early=True), *MISS)
    assert game.pools == (0, 0)
    assert game.objections(trial("thug")) == ["acted"]
    assert game.objections(trial("boss", early=True)) == ["no_threat"]
    game.end_round()
    assert game.objections(trial("thug")) == ["players_first"]


def test_a_turn_has_a_standard_action_and_a_minor_one():
    game = Game().fight()
    game.do(trial(), *MISS)
    game.do(Move("ana", Place(1)))
    assert game.objections(trial()) == ["acted"]
    assert game.objections(Move("ana", Place(2))) == ["moved"]
    assert game.objections(trial(free=True)) == []


def test_one_more_action_can_be_bought_and_is_harder():
    game = Game(6).fight()
    game.do(trial(), *MISS)
    [entry] = game.do(trial(extra="momentum"), *HIT)
    assert (entry.outcome, game.pools) == ("failure", (4, 0))
    assert game.objections(trial(extra="momentum")) == ["bought_action"]


def test_a_further_minor_action_costs_one():
    game = Game(1).fight()
    game.do(Move("ana", Place(1)))
    game.do(Move("ana", Place(2), "momentum"))
    game.do(Move("ana", Place(3), "momentum", threat=True))
    assert game.pools == (0, 1)


def test_an_extra_action_taken_first_leaves_the_turns_own():
    game = Game(1, ana=sheet(fortune=1)).fight()
    game.do(trial(extra="fortune"), *MISS)
    game.do(Move("ana", Place(1), "momentum"))
    assert game.objections(trial()) == game.objections(Move("ana", Place(2))) == []


@pytest.mark.parametrize(
    ("place", "distance", "difficulty"),
    [
        (Place(beside="ana"), Distance.REACH, 5),
        (Place(), Distance.CLOSE, 2),
        (Place(1), Distance.MEDIUM, 1),
        (Place(2), Distance.LONG, 2),
        (Place(3), Distance.EXTREME, 3),
        (Place(4), Distance.EXTREME, 3),
    ],
)
def test_each_band_away_from_a_weapons_own_makes_the_shot_harder(place, distance, difficulty):
    game = Game(ana=sheet(weapon=gun(range=Distance.MEDIUM))).fight(thug=place)
    assert game.encounter.distance("ana", "thug") is distance
    assert needs(game, attack()) == needs(game, attack(distance=distance)) == difficulty


def test_the_gm_can_say_that_a_shot_is_within_reach():
    step = attack(distance=Distance.REACH)
    assert needs(Game(), step) == needs(Game().fight(), step) == 4


@pytest.mark.parametrize(
    ("near", "boss", "difficulty"),
    [("boss", sheet(), 3), ("boss", dying(), 1), ("ben", sheet(), 1)],
)
def test_only_an_enemy_on_their_feet_spoils_a_shot_at_another(near, boss, difficulty):
    assert needs(Game(boss=boss).fight(ana=Place(beside=near)), attack()) == difficulty


def test_melee_needs_reach():
    game = Game().fight()
    assert game.objections(attack(weapon=None)) == ["out_of_reach"]
    game.do(Move("ana", BY_THE_THUG))
    game.do(attack(weapon=None), *HIT, 2, 1)
    assert game["thug"].stress == 3


def test_an_opposed_blow_lands_only_on_a_win():
    game = Game()
    game.do(attack("thug", "ana", None, against="ana"), *HIT, *HIT)
    assert game["ana"].stress == 0
    game.do(attack("ana", "thug", None, against="thug"), *HIT, *HIT, 1, 1)
    assert game["thug"].stress == 2


@pytest.mark.parametrize(
    ("place", "near"),
    [(Place(beside="thug", cover=2), ["thug", "boss"]), (Place(), []), (Place(1), [])],
)
def test_taking_cover_keeps_everyone_in_reach_and_stepping_away_nobody(place, near):
    game = Game().fight(thug=Place(beside="ana"), boss=Place(beside="ana"))
    game.do(Move("ana", place))
    assert game.encounter.within_reach("ana") == near


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Move("ana", Place(2)), "too_far"),
        (Move("ana", Place(9)), "no_zone"),
        (Move("ana", Place(1, "thug")), "other_zone"),
        (Move("ben", Place()), "not_in_encounter"),
        (Arrange(("ana",), ZONES), "two_combatants"),
        (EndTurns(()), "whose_turn"),
        (attack(weapon="a9"), "no_weapon"),
    ],
)
def test_what_an_encounter_does_not_allow(step, cause):
    assert Game().fight("ana", "thug").objections(step) == [cause]


def test_the_last_turn_ends_the_round():
    game = Game().fight("ana", "thug")
    game.do(EndTurns(("ana",)))
    assert game.objections(trial()) == game.objections(EndTurns(("ana",))) == ["turn_over"]
    game.do(EndTurns(("thug",)))
    assert (game.encounter.round, game.objections(trial())) == (2, [])


def test_the_round_can_end_when_the_last_to_play_has_died():
    game = Game(thug=dying()).fight("ana", "thug")
    game.do(EndTurns(("ana",)))
    game.do(blow("thug", 1))
    game.do(EndTurns(()))
    assert game.encounter.round == 2


def test_a_newcomer_does_not_restart_the_round():
    game = Game().fight("ana", "thug")
    game.do(trial(), *MISS)
    assert game.fight().objections(trial()) == ["acted"]


def test_a_stun_ends_with_the_encounter():
    game = Game(ana=sheet(stunned=True)).fight()
    game.do(EndEncounter())
    assert (game.objections(trial()), game.objections(EndEncounter())) == ([], ["no_encounter"])
