from dataclasses import replace

import pytest

from rules.d100.attacks import Attack
from rules.d100.defence import Guard
from rules.d100.orders import Action, Mode, Order
from rules.d100.sheet import State
from rules.engine import Modifier, Seal, Text
from tests.support.engine import BLOCK, DODGE, Game, attack, kinds, of_kind, sheet, targets


def brawl(*order, **fields):
    ana = sheet(body=500, skills={"dodge": 60, "fight": 40})
    game = Game("thug", "boss", ana=ana, sniper=sheet(skills={"firearms": 90}))
    return game.fight(*order, **fields) if order else game


@pytest.mark.parametrize(
    ("weapon", "hit", "defence", "damage"),
    [
        ("sword", 37, 61, 16),
        ("sword", 37, 36, 8),
        ("knife", 37, 36, 6),
        ("sword", 37, 37, 0),
        ("sword", 37, 38, 0),
        ("sword", 37, 1, 0),
        ("sword", 1, 1, 0),
        ("pistol", 63, 60, 25),
        ("pistol", 11, 12, 0),
        ("pistol", 11, 10, 25),
        ("pistol", 3, 2, 1),
    ],
)
def test_a_defence_avoids_all_half_or_nothing(weapon, hit, defence, damage):
    game = brawl("ana", "sniper")
    entries = game.round(hit, defence, ana=DODGE, sniper=attack("ana", weapon))
    assert game["ana"].taken == damage
    assert of_kind("defence", entries)[0].plan.seal is Seal.UNLESS_OPEN_DICE


def test_no_ordinary_defence_stops_a_critical():
    game = brawl("ana", "thug")
    game.round(1, 60, ana=DODGE, thug=attack("ana"))
    assert game.choice.code == "critical"


def test_a_fumbled_defence_takes_it_all_and_something_more():
    game = brawl("ana", "thug")
    game.round(37, 100, ana=DODGE, thug=attack("ana"))
    game.choose("Ana is knocked out")
    assert (game["ana"].taken, game["ana"].state) == (10, State.KNOCKED_OUT)


def test_each_defence_rolled_halves_the_next_until_the_round_ends():
    game = brawl("ana", "thug", "boss", "sniper")
    orders = {"thug": attack("ana"), "boss": attack("ana"), "ana": BLOCK}
    shots = attack("ana", "pistol", shots=2)
    entries = game.round(20, 90, 90, 20, 90, 20, 90, sniper=shots, **orders)
    assert targets("defence", entries) == [40, 30, 15]  # a bullet is dodged, never blocked
    assert targets("defence", game.round(20, 90, 90, **orders)) == [40]


def test_defences_halve_outside_an_encounter_too():
    game, shots = brawl(), Attack("sniper", "ana", "pistol", shots=3, guard=Guard())
    assert targets("defence", game.do(shots, 20, 90, 90, 20, 90)) == [60, 30]
    game.do(replace(shots, weapon="smg", shots=1, mode=Mode.MAGAZINE), 5)
    assert targets("defence", game.choose("It hits Ana ×3", 90, 90, 90)) == [60, 30, 15]


def test_no_cover_lowers_the_dodge():
    exposed = replace(DODGE, modifiers=(Modifier(-20, reason=Text("no cover")),))
    entries = brawl("ana", "thug").round(20, 90, ana=exposed, thug=attack("ana", "pistol"))
    assert targets("defence", entries) == [40]


def test_the_slower_cannot_defend():
    game = brawl("thug", "ana")
    assert game.objections(Attack("thug", "ana", guard=Guard())) == ["too_slow"]
    (blow,) = of_kind("attack", game.round(37, ana=DODGE, thug=attack("ana")))
    assert (blow.summary["undefended"], game["ana"].taken) == ("too_slow", 10)


def test_whoever_attacked_cannot_defend_and_the_other_way_round():
    game = brawl("ana", "thug")
    game.do(Attack("ana", "thug"), 90)
    assert game.objections(Attack("thug", "ana", guard=Guard())) == ["attacking"]
    game = brawl("ana", "thug")
    game.do(Attack("thug", "ana", guard=Guard()), 20, 30)
    assert game.objections(Attack("ana", "thug")) == ["defending"]


@pytest.mark.parametrize(("guarded", "rolled"), [(True, [30]), (False, [])])
def test_the_gm_may_let_someone_busy_defend_at_half(guarded, rolled):
    reloading = Order(Action.RELOAD, weapon="pistol", guarded=guarded)
    entries = brawl("ana", "thug").round(20, *rolled, ana=reloading, thug=attack("ana"))
    assert targets("defence", entries) == rolled


def test_a_defence_granted_out_of_turn_to_someone_busy_is_at_half():
    game = brawl("ana", "thug")
    game.round(ana=Order(Action.OTHER))
    assert targets("defence", game.do(Attack("thug", "ana", guard=Guard()), 20, 90)) == [30]


def test_a_stun_from_the_first_shot_costs_the_defence_against_the_second():
    game = Game("ana", "thug")
    entries = game.do(Attack("thug", "ana", "pistol", shots=2, guard=Guard()), 25, 90, 5)
    assert kinds(entries) == ["attack", "defence", "attack", "undefended"]
    assert game["ana"].taken == 30


def test_the_gm_can_let_the_surprised_defend_on_the_record():
    game = brawl("ana", "thug", surprised=("ana",))
    entries = game.round(20, 30, ana=DODGE, thug=attack("ana"), override=True)
    assert of_kind("proceed", entries)[0].overridden == ["surprised", "too_slow"]
    assert game["ana"].taken == 0


def test_the_gm_can_allow_both_attack_and_defence_on_the_record():
    both = attack("thug", guarded=True)
    entries = brawl("ana", "thug").round(90, 20, 30, ana=both, thug=attack("ana"), override=True)
    (defence,) = of_kind("defence", entries)
    assert (of_kind("proceed", entries)[0].overridden, defence.target) == (["attacking"], 30)


def test_doubles_can_be_left_out_of_an_attack():
    game = Game("ana", "thug")
    game.do(Attack("thug", "ana", "pistol", doubles=False), 11)
    assert game["ana"].taken == 11


def test_the_gm_can_leave_it_to_the_player_whether_a_perfect_blow_kills():
    game = Game("ana", "thug")
    game.do(Attack("ana", "thug"), 1)
    game.choose(next(title for title in game.options if "player chooses" in title))
    assert game["thug"].incapacity == "knocked_out"
    assert [(asked.code, asked.about) for asked in game.questions] == [("mercy", "ana")]
