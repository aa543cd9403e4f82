from dataclasses import replace

import pytest

from rules.engine import Modifier, Seal, Text
from rules.two_d20.sheet import Focus, Injury, Sheet
from rules.two_d20.sides import Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.spends import Spend
from tests.rules.two_d20.game import HIT, MENTAL, MISS, PHYSICAL, TREATED, Game, sheet, trial


def hand(entry):
    return entry.detail["hands"][0]


def test_an_untrained_one_and_twenty_give_two_successes_and_a_complication():
    game = Game(ana=Sheet())
    [entry] = game.do(trial(), 1, 20)
    assert hand(entry).target == 8
    assert vars(hand(entry).score) == {"successes": 2, "complications": 1}
    assert (entry.outcome, game.pools) == ("success", (1, 0))
    assert list(game.options) == ["Ana · 1 complication", "Ana · 1 Threat"]


@pytest.mark.parametrize(
    ("difficulty", "faces", "outcome", "momentum"),
    [
        (0, MISS, "success", 0),
        (0, (10, 10), "success", 2),
        (1, (10, 11), "success", 0),
        (2, (10, 11), "failure", 0),
        (1, (1, 1), "success", 3),
        (5, (1, 1), "failure", 0),
    ],
)
def test_successes_beyond_the_difficulty_become_momentum(difficulty, faces, outcome, momentum):
    game = Game()
    [entry] = game.do(trial(difficulty=difficulty), *faces)
    assert (entry.outcome, game.pools) == (outcome, (momentum, 0))


def test_no_modifier_takes_the_difficulty_under_nothing():
    game = Game()
    game.do(trial(modifiers=(Modifier(-3, reason=Text("a ladder")),)), *HIT)
    assert game.pools == (1, 0)


@pytest.mark.parametrize(("rating", "successes"), [(None, 3), (4, 4), (1, 2)])
def test_a_focus_is_rated_as_its_skill_unless_it_has_its_own_rating(rating, successes):
    game = Game(ana=sheet(focuses={"f1": Focus(Text("Climbing"), "move", rating)}))
    assert hand(game.do(trial(focus="f1"), 2, 4)[0]).score.successes == successes
    assert hand(game.do(trial(), 2, 4)[0]).score.successes == 2


def test_a_focus_serves_only_its_own_skill():
    game = Game(ana=sheet(focuses={"f1": Focus(Text("Lying"), "talk")}))
    assert game.objections(trial(focus="f1")) == game.objections(trial(focus="f2")) == ["no_focus"]


def test_the_gm_picks_a_complication_or_threat_for_each_twenty():
    game = Game()
    game.do(trial(), 20, 20)
    assert len(game.options) == 3
    game.choose("Ana · 1 complication, 1 Threat")
    assert game.pools == (0, 1)


def test_an_npcs_twenty_gives_the_gm_no_threat():
    game = Game()
    game.do(trial("thug"), 20, 20)
    assert (game.choice, game.pools) == (None, (0, 0))


@pytest.mark.parametrize(
    ("injuries", "first"),
    [((), 20), ((PHYSICAL,), 19), ((PHYSICAL, MENTAL), 18), ((TREATED, MENTAL), 19)],
)
def test_each_untreated_injury_widens_the_complication_range(injuries, first):
    [entry] = Game(ana=sheet(*injuries)).do(trial(), first - 1, first)
    assert (hand(entry).complication_from, hand(entry).score.complications) == (first, 1)


def test_an_injury_adds_its_difficulty_until_it_is_treated():
    injury = Injury(difficulty=1)
    assert Game(ana=sheet(injury)).do(trial(), *HIT)[0].outcome == "failure"
    assert Game(ana=sheet(replace(injury, treated=True))).do(trial(), *HIT)[0].outcome == "success"


def test_a_complication_can_reopen_a_treated_injury():
    game = Game(ana=sheet(TREATED))
    game.do(trial(), 5, 20)
    game.choose("Ana · an injury reopens")
    assert list(game["ana"].untreated) == ["w1"]


@pytest.mark.parametrize(
    ("actor", "opponent", "faces", "outcome", "pools"),
    [
        ("ana", "thug", MISS + MISS, "success", (0, 0)),
        ("ana", "thug", HIT + HIT, "success", (0, 0)),
        ("thug", "ana", MISS + MISS, "failure", (0, 0)),
        ("thug", "ana", HIT + HIT, "failure", (0, 0)),
        ("ben", "ana", HIT + HIT, "success", (0, 0)),
        ("ana", "thug", (1, 5, *HIT), "success", (2, 0)),
        ("ana", "thug", (*HIT, 1, 5), "failure", (0, 2)),
        ("thug", "ana", (1, 5, *HIT), "success", (0, 2)),
        ("thug", "ana", (*HIT, 1, 5), "failure", (2, 0)),
    ],
)
def test_a_player_wins_ties_and_the_winner_earns_the_margin(actor, opponent, faces, outcome, pools):
    game = Game()
    [entry] = game.do(trial(actor, 5, against=opponent), *faces)
    assert (entry.outcome, game.pools) == (outcome, pools)


def test_an_opponents_injuries_and_hindrance_count_against_them():
    game = Game(2, thug=sheet(Injury(difficulty=1)))
    game.do(Spend("ana", "hinder", target="thug"))
    [entry] = game.do(trial(against="thug"), *MISS, 5, 5)
    assert (entry.outcome, entry.plan.modifiers) == (
        "success",
        (Modifier(-2, "opponent_hampered"),),
    )
    assert not game.table.stage.hindered


def test_nobody_opposes_their_own_test():
    assert Game().objections(trial(against="ana")) == ["own_opponent"]


def test_a_target_that_would_tell_an_npcs_stress_is_sealed():
    def seal(actor):
        return SkillTest(Side(actor, "brawn", "survive")).plan(Game().table).seal

    assert (seal("thug"), seal("ana")) == (Seal.ALWAYS, Seal.NEVER)
