import pytest

from rules.engine import Text
from rules.two_d20.interludes import AdjustPools, EndScene, EnterPlay, NewAdventure
from rules.two_d20.sides import Reroll
from rules.two_d20.spends import Spend
from tests.rules.two_d20.game import (
    HIT,
    MISS,
    PHYSICAL,
    Game,
    attack,
    blow,
    care,
    sheet,
    side,
    trial,
)

WHY = Text("a storm")


@pytest.mark.parametrize(("bought", "cost"), [(1, 1), (2, 3), (3, 6)])
def test_each_extra_die_costs_more_than_the_last(bought, cost):
    game = Game(6)
    [entry] = game.do(trial(bought=bought), *[15] * (2 + bought))
    assert game.pools == (6 - cost, 0)
    assert entry.summary["pools"] == {"momentum": [6, 6 - cost]}


@pytest.mark.parametrize(
    ("spend", "cost"), [("question", 1), ("fact", 2), ("time", 2), ("hinder", 2)]
)
@pytest.mark.parametrize(
    ("payer", "before", "after"),
    [
        ("ana", (5, 0), lambda cost: (5 - cost, 0)),
        ("ana", (0, 0), lambda cost: (0, cost)),
        ("ana", (1, 3), lambda cost: (0, 2 + cost)),
        ("thug", (5, 5), lambda cost: (5, 5 - cost)),
    ],
    ids=["with momentum", "with threat", "with both", "by an npc"],
)
def test_a_spend_is_paid(spend, cost, payer, before, after):
    game = Game(*before)
    game.do(Spend(payer, spend, threat=True, target="boss", what=WHY))
    assert game.pools == after(cost)


def test_threat_pays_for_dice_an_action_and_damage_at_once():
    game = Game()
    step = attack(bought=1, extra="momentum", wishes={"damage": 2}, threat=True)
    game.do(step, 5, 5, 15, 3, 3, 3)
    assert (game.pools, game["thug"].stress) == ((0, 5), 2)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (trial(bought=2), "no_momentum"),
        (trial(bought=1, extra="momentum"), "no_momentum"),
        (trial(bought=1, against=side("ben", bought=2)), "no_momentum"),
        (trial("thug", bought=2, threat=True), "no_threat"),
        (trial(bought=4, threat=True), "too_many_dice"),
        (trial(critical=True, extra="fortune"), "no_fortune"),
        (trial(critical=True, reroll=Reroll.IF_FAILED), "no_fortune"),
        (attack(critical=True, reroll_damage="blanks"), "no_fortune"),
        (trial(wishes={"time": 1}), "not_for_sale"),
        (Spend("ana", "time"), "not_for_sale"),
        (Spend("ana", "question", 3), "no_momentum"),
        (Spend("ana", "hinder"), "hinder_whom"),
    ],
)
def test_what_cannot_be_paid_is_refused_before_any_die(step, cause):
    game = Game(2, 2, {"cost_time": None}, ana=sheet(fortune=1))
    assert game.objections(step) == [cause]


def test_the_house_sets_the_prices():
    game = Game(5, house={"cost_die_1": 0, "cost_die_2": 4})
    game.do(trial(bought=2), *MISS, *MISS)
    assert game.pools == (1, 0)


def test_fresh_momentum_is_spent_before_the_pool_is_capped():
    game = Game(5)
    game.do(trial(wishes={"question": 2}), 1, 1)
    assert (game.pools, game.table.world.spill) == ((6, 0), 0)


def test_what_overflows_is_its_earners_to_spend_until_the_next_test():
    game = Game(6)
    game.do(trial(), 1, 1)
    game.do(Spend("ana", "fact"))
    assert game.pools == (6, 0)
    game.do(Spend("ben", "question"))
    game.do(trial("ben"), *MISS)
    game.do(Spend("ana", "question"))
    assert game.pools == (4, 0)


def test_what_overflows_buys_an_extra_action_but_no_dice():
    game = Game(6)
    game.do(trial(), 1, 1)
    game.do(trial(extra="momentum", bought=1), 15, 15, 15)
    assert game.pools == (5, 0)


def test_a_held_failure_does_not_bank_what_overflowed_for_another():
    game = Game(6, ana=sheet(fortune=1))
    game.do(trial(reroll=Reroll.ASK), *MISS)
    game.do(trial("ben"), 1, 1)
    game.do(Spend("ana", "fact"))
    game.answer("Ana lets the dice stand")
    assert game.pools == (4, 0)


def test_spends_on_a_success_are_not_made_on_a_failure():
    game = Game(3)
    game.do(trial(wishes={"fact": 1}), *MISS)
    assert game.pools == (3, 0)


def test_when_momentum_runs_short_the_aim_comes_first():
    game = Game(2, ben=sheet(PHYSICAL, PHYSICAL))
    [entry] = game.do(care("treat", injury="w1", wishes={"fact": 1, "treat": 1}), 5, 5)
    assert (game["ben"].untreated, game.pools) == ({}, (0, 0))
    assert entry.summary["unpaid"] == [{"spend": "fact"}]


def test_nothing_is_paid_for_damage_to_someone_who_died_while_the_roll_was_held():
    game = Game(3, ana=sheet(fortune=1), thug=sheet(PHYSICAL, slots=1))
    game.do(attack(reroll=Reroll.ASK, wishes={"damage": 3}), *HIT)
    game.do(blow("thug", 1))
    [entry] = game.answer("Ana lets the dice stand")
    assert (entry.outcome, game.pools) == ("success", (3, 0))


def test_an_opponents_next_test_can_be_made_harder_three_times():
    game = Game(6)
    game.do(Spend("ana", "hinder", 3, target="thug"))
    assert game.objections(Spend("ben", "hinder", threat=True, target="thug")) == ["too_hindered"]
    assert game.do(trial("thug"), 1, 5)[0].outcome == "failure"
    assert game.do(trial("thug"), *HIT)[0].outcome == "success"


@pytest.mark.parametrize(("held", "decay", "left"), [(3, 1, 2), (0, 1, 0), (3, 0, 3), (3, 6, 0)])
def test_momentum_decays_when_a_scene_ends(held, decay, left):
    game = Game(held, 2, {"decay": decay}).fight()
    game.do(EndScene())
    assert (game.pools, game.encounter) == ((left, 2), None)


def test_an_adventure_starts_with_threat_and_fortune_for_each_player():
    game = Game(4, 9, ana=sheet(fortune=5))
    game.do(NewAdventure())
    assert game.pools == (0, 4)
    assert [game[name].fortune for name in ("ana", "ben", "thug")] == [3, 3, 0]


def test_a_newcomer_brings_their_share():
    game = Game(1, 1, {"starting_threat": 3, "starting_fortune": 2})
    game.do(EnterPlay("ben"))
    assert (game.pools, game["ben"].fortune) == ((1, 4), 2)


def test_the_gm_changes_the_pools_and_awards_fortune():
    game = Game(1, 3)
    game.do(AdjustPools(WHY, 2, -3, 1, ("ana",)))
    assert (game.pools, game["ana"].fortune) == ((3, 0), 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "no_change"),
        ({"momentum": 7}, "momentum_range"),
        ({"momentum": -1}, "momentum_range"),
        ({"threat": -1}, "threat_range"),
        ({"threat": 1, "fortune": 1}, "whose_fortune"),
        ({"fortune": -1, "actors": ("ana",)}, "no_fortune"),
    ],
)
def test_but_only_within_their_bounds(change, cause):
    assert Game().objections(AdjustPools(WHY, **change)) == [cause]
