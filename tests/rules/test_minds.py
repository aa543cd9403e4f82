import pytest

from rules.d100.attacks import Attack
from rules.d100.breakdowns import Aid, Calm, Challenge
from rules.d100.defence import Guard
from rules.d100.first_aid import Treat
from rules.d100.orders import Action, Order
from rules.d100.sheet import Breakdown
from rules.d100.turn_actions import ReadyWeapon
from rules.engine import Modifier, Text
from tests.support.engine import DODGE, Game, attack, sheet

FROZEN = sheet(breakdown=Breakdown.PARALYSIS)


def test_a_player_picks_paralysis_and_a_companion_talks_her_round():
    game = Game("ana", "ben")
    game.do(Challenge("ana"), 61)
    game.choose("Ana’s player chooses how they break down")
    (question,) = game.questions
    assert [option.state for option in question.options] == ["panic", "paralysis", "frenzy"]
    game.do(question.options[1])
    assert game["ana"].breakdown is Breakdown.PARALYSIS
    assert game.objections(question.options[0]) == ["decided"]
    (aid,) = game.do(Aid("ben", "ana"), 30)
    assert (aid.target, game["ana"].breakdown) == (30, None)


def test_a_challenge_counts_wounds_and_modifiers_but_not_doubles():
    game = Game(ana=sheet(wounds=[13]))
    (entry,) = game.do(Challenge("ana", (Modifier(-6, reason=Text("dark")),)), 44)
    assert (entry.target, entry.detail["check"].doubles, game.choice) == (44, False, None)


def test_an_npc_has_no_player_to_pick():
    game = Game("thug")
    game.do(Challenge("thug"), 100)
    assert len(game.options) == 3
    game.choose("Thug attacks in a frenzy")
    assert game["thug"].breakdown is Breakdown.FRENZY


def test_the_gm_says_when_the_cause_is_gone():
    game = Game(ana=FROZEN)
    game.do(Calm("ana"))
    assert game.objections(Calm("ana")) == ["composed"]


def test_nobody_comes_round_alone():
    assert Game(ana=FROZEN).objections(Aid("ana", "ana")) == ["own_aid"]
    game = Game(ana=FROZEN, ben=sheet(breakdown=Breakdown.PANIC))
    assert game.objections(Aid("ben", "ana")) == ["broken_down"]


def test_a_fitting_skill_helps_at_its_full_value_once_a_round():
    game = Game("ben", "thug", ana=FROZEN).fight("ben", "thug", "ana")
    game.round(ben=Order(Action.OTHER))
    (aid,) = game.do(Aid("ben", "ana", "charm"), 16)
    assert (aid.target, game["ana"].breakdown) == (15, Breakdown.PARALYSIS)
    assert game.objections(Aid("ben", "ana")) == ["aided"]
    game.round()
    assert game.objections(Aid("ben", "ana")) == []


@pytest.mark.parametrize(
    ("order", "faces", "rule"),
    [
        (attack("thug"), [90], "acted"),
        (Order(Action.RELOAD, weapon="pistol"), [], "acted"),
        (DODGE, [], "defending"),
    ],
)
def test_helping_takes_the_round(order, faces, rule):
    game = Game("ben", "cleo", "thug", ana=FROZEN).fight("ben", "cleo", "thug", "ana")
    game.round(*faces, ben=order, cleo=Order(Action.OTHER))
    assert game.objections(Aid("ben", "ana")) == [rule]


def test_panic_allows_only_flight():
    game = Game("thug", ana=sheet(breakdown=Breakdown.PANIC, wounds=[5]))
    for step in (
        Attack("ana", "thug"),
        ReadyWeapon("ana", "pistol", Action.RELOAD),
        Treat("ana", "ana", "light"),
    ):
        assert game.objections(step) == ["panicking"]


def test_frenzy_allows_only_attack():
    game = Game("thug", ana=sheet(breakdown=Breakdown.FRENZY, wounds=[5]))
    assert game.objections(Attack("ana", "thug")) == []
    assert game.objections(Attack("thug", "ana", guard=Guard())) == ["frenzied"]
    assert game.objections(Treat("ana", "ana", "light")) == ["frenzied"]
