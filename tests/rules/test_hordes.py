from dataclasses import replace

import pytest

from rules.d100.horde import SetHorde
from rules.d100.initiative import Initiative
from rules.d100.orders import HORDE, Action, Order
from rules.d100.sheet import Stun
from rules.d100.stage import SetPiece
from tests.support.engine import DODGE, PLAYERS, Game, attack, kinds, of_kind, sheet, targets

FIRE = attack(HORDE, "pistol")
HEAD_SHOT = replace(FIRE, head=True)
FINISH = Order(Action.FINISH_OFF, weapon="pistol")
HIT, MISS = 25, 95


def siege(*names, piece=SetPiece.NONE, size=0, goal=0, density=2, **sheets):
    game = Game(*names, **sheets)
    game.do(SetHorde((*names, *sheets), density, piece, size, goal))
    return game


def bitten(entries):
    return [entry.summary["victim"]["id"] for entry in of_kind("horde_attack", entries)]


def rounds_left(game):
    return [game.encounter.horde.rounds_left(actor) for actor in game.encounter.order]


@pytest.mark.parametrize(
    ("order", "faces", "held_off"),
    [
        (FIRE, [20], True),
        (FIRE, [19], False),
        (FIRE, [71], False),
        (FIRE, [1], True),
        (HEAD_SHOT, [2], True),
        (replace(FIRE, shots=2), [12, 8], True),
        (replace(FIRE, shots=2), [12, 7], False),
        (attack(HORDE), [37], True),
        (attack(HORDE), [36], False),
        (attack(HORDE), [11], True),
        (attack(HORDE, "knife"), [34], True),
    ],
)
def test_what_holds_the_horde_off(order, faces, held_off):
    entries = siege("ana").round(*faces, *[MISS] * (not held_off), ana=order)
    assert bitten(entries) == ([] if held_off else ["ana"])


def test_zombies_point_blank_and_the_head_all_add_up():
    entries = siege("ana").round(HIT, ana=replace(HEAD_SHOT, point_blank=True))
    assert targets("attack", entries) == [50]


@pytest.mark.parametrize(("density", "target", "damage"), [(1, 30, 16), (2, 60, 19), (3, 90, 22)])
def test_the_horde_attacks_by_its_density_and_whoever_missed_has_no_defence(
    density, target, damage
):
    game = siege(ana=sheet(body=200), density=density)
    assert targets("horde_attack", game.round(MISS, target, ana=FIRE)) == [target]
    game.round(MISS, target + 1, ana=FIRE)
    assert game["ana"].taken == damage


@pytest.mark.parametrize(("defence", "damage"), [(44, 0), (43, 5), (76, 11)])
def test_defence_uses_the_better_skill_and_the_hordes_doubles_add_nothing(defence, damage):
    game = siege(ana=sheet(skills={"dodge": 30, "fight": 65}))
    assert targets("defence", game.round(44, defence, ana=DODGE)) == [75]
    assert game["ana"].taken == damage


def test_the_hordes_critical_goes_to_the_gm_with_a_knock_out_first():
    game = siege("ana")
    game.round(1)
    assert next(iter(game.options)) == "Ana is knocked out"


def test_five_hold_the_lift_doors_until_their_lead_is_gone():
    game, leads = siege(*PLAYERS, piece=SetPiece.HOLD, size=2), []
    for hits in (5, 2, 1):
        entries = game.round(*[HIT] * hits, *[MISS] * (5 - hits), **dict.fromkeys(PLAYERS, FIRE))
        leads.append(game.encounter.horde.lead)
        assert bitten(entries) == []
    assert leads == [2, 1, 0]
    assert bitten(game.round(*[HIT] * 4, MISS, MISS, **dict.fromkeys(PLAYERS, FIRE))) == ["eva"]
    assert game.encounter.horde.lead == 0


def test_an_even_split_keeps_the_lead_and_not_attacking_is_failing():
    game = siege("ana", "ben", piece=SetPiece.HOLD, size=2)
    game.round(HIT, ana=FIRE)
    assert game.encounter.horde.lead == 2
    game.round(ana=DODGE)
    assert game.encounter.horde.lead == 1
    assert game.objections(game.proceed(ana=attack(HORDE, "sword"))) == ["out_of_reach"]


def test_a_denser_horde_keeps_its_progress():
    game = siege("ana", piece=SetPiece.HOLD, size=2)
    game.round()
    game.do(SetHorde(("ana",), 3, SetPiece.HOLD, 2))
    assert (game.encounter.horde.lead, game.encounter.horde.attack) == (1, 90)


def test_the_wounded_falls_a_round_behind_crossing_the_hangar():
    game = siege("ana", "ben", "cleo", piece=SetPiece.CROSS, size=5)
    everyone = dict.fromkeys(game.encounter.order, FIRE)
    for _ in range(3):
        assert targets("attack", game.round(HIT, HIT, HIT, **everyone)) == [60] * 3
    game.round(MISS, HIT, HIT, 37, 10, **everyone)
    assert rounds_left(game) == [2, 1, 1]
    game.round(HIT, HIT, HIT, **everyone | {"ben": replace(FIRE, stays=True)})
    assert rounds_left(game) == [1, 1, 0]
    assert bitten(game.round(MISS, MISS)) == ["ana", "ben"]


def test_on_the_move_a_light_wound_costs_nothing_and_defence_has_no_bonus():
    game = siege("ana", piece=SetPiece.CROSS, size=3)
    assert targets("defence", game.round(12, 90, ana=DODGE)) == [60]
    assert rounds_left(game) == [2]


@pytest.mark.parametrize(
    ("ana", "alone", "helped"),
    [
        (sheet(wounds=[24, 24]), 2, 2),
        (sheet(wounds=[24, 24, 1]), 3, 2),
        (sheet(stun=Stun(1)), 3, 3),
        (sheet(wounds=[30, 30], stun=Stun(0, halved=True)), 3, 2),
    ],
)
def test_who_needs_help_to_cross(ana, alone, helped):
    for order, left in ((Order(), alone), (Order(helped=True), helped)):
        game = siege(ana=ana, piece=SetPiece.CROSS, size=3)
        game.round(MISS, ana=order)
        assert rounds_left(game) == [left]


def test_crossing_makes_a_severe_wound_bleed():
    game = siege(ana=sheet(wounds=[25]), piece=SetPiece.CROSS, size=3)
    game.round(MISS)
    assert game["ana"].taken == 26


def test_five_clear_the_lift_with_head_shots_and_a_finisher():
    game = siege(*PLAYERS, piece=SetPiece.CLEAR, size=12)
    orders = {"ana": FINISH, "ben": HEAD_SHOT, "cleo": HEAD_SHOT, "dan": FIRE, "eva": FIRE}
    entries = game.round(HIT, HIT, HIT, HIT, **orders)
    assert kinds(entries)[1:-1] == ["attack"] * 4 + ["finish_off"]
    assert (game.encounter.horde.killed, game["ana"].firearms["pistol"].loaded) == (3, 14)
    entries = game.round(HIT, HIT, 1, 22, **orders)
    assert of_kind("finish_off", entries)[0].outcome == "none_down"
    assert (game.encounter.horde.killed, game["ana"].firearms["pistol"].loaded) == (7, 14)


def test_one_fallen_zombie_is_finished_off_once():
    game = siege("ana", "ben", "cleo", piece=SetPiece.CLEAR, size=5)
    entries = game.round(HIT, ana=FIRE, ben=FINISH, cleo=FINISH)
    assert [e.outcome for e in of_kind("finish_off", entries)] == ["finished_off", "none_down"]


def test_a_finisher_who_dodged_meanwhile_still_finishes():
    game = siege("ana", "ben", piece=SetPiece.CLEAR, size=5)
    game.table = replace(Game("ana", "ben", "thug").table, stage=game.table.stage)
    game.do(Initiative(("ana", "ben", "thug")), 50, 40, 30)
    game.round(HIT, 20, 30, ana=replace(FINISH, guarded=True), ben=FIRE, thug=attack("ana"))
    assert game.encounter.horde.killed == 1


def test_the_way_is_clear_once_the_goal_is_met():
    game = siege("ana", "ben", piece=SetPiece.CLEAR, size=3, goal=1)
    assert bitten(game.round(HIT, ana=HEAD_SHOT)) == []


def test_whoever_meets_the_horde_stunned_acts_last():
    game = Game("ben", ana=sheet(stun=Stun(1)))
    game.do(SetHorde(("ana", "ben"), 1))
    assert game.encounter.sequence == ["ben", "ana"]


@pytest.mark.parametrize(
    ("step", "rule"),
    [
        (SetHorde(("ana",), 1, SetPiece.HOLD), "set_piece_size"),
        (SetHorde(("ana",), 1, SetPiece.CLEAR, 3, 4), "goal_too_high"),
        (SetHorde(("thug",), 1), "nobody_faces"),
    ],
)
def test_hordes_that_make_no_sense(step, rule):
    assert Game("ana", "thug").objections(step) == [rule]


def test_orders_that_need_a_horde():
    game = Game("ana", "thug").fight("ana", "thug")
    assert game.objections(game.proceed(ana=FIRE)) == ["no_horde"]
    game = siege("ana")
    assert game.objections(game.proceed(ana=FINISH)) == ["nothing_to_finish"]


@pytest.mark.parametrize(("size", "lead"), [(5, 3), (1, 0)])
def test_another_number_of_rounds_of_lead_keeps_what_was_lost(size, lead):
    game = siege("ana", piece=SetPiece.HOLD, size=3)
    game.round()
    game.round()
    game.do(SetHorde(("ana",), 2, SetPiece.HOLD, size))
    assert game.encounter.horde.lead == lead


def test_a_longer_crossing_keeps_the_ground_gained():
    game = siege("ana", piece=SetPiece.CROSS, size=3)
    game.round(MISS)
    game.do(SetHorde(("ana",), 2, SetPiece.CROSS, 6))
    assert game.encounter.horde.rounds_left("ana") == 5


def test_a_zombie_knocked_down_in_one_room_is_not_finished_off_in_the_next():
    game = siege("ana", "ben", piece=SetPiece.CLEAR, size=3)
    game.round(HIT, whole=False, ana=FIRE, ben=FINISH)
    game.do(SetHorde(("ana",), 2, SetPiece.CLEAR, 3, new=True))
    assert of_kind("finish_off", game.round(ben=FINISH))[0].outcome == "none_down"
