from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import pytest

from rules.d100.attempt import Ability
from rules.d100.contests import MAX_COUNTED_SIDES, MAX_EXCHANGES, Contest, Side
from rules.d100.sheet import Characteristic
from rules.engine import Seal, Text
from tests.support.engine import Game, sheet

BODY = Ability(Characteristic.BODY)
FIGHT = Ability(Characteristic.BODY, "fight")
DODGE = Ability(Characteristic.SPEED, "dodge")
PUNCH = Contest((Side("ana", FIGHT), Side("guard", DODGE)), same_skill=False)


def arm_wrestling(*actors):
    return Contest(tuple(Side(actor, BODY) for actor in actors), same_skill=True)


def winner(entries):
    return (entries[-1].summary["winner"] or {}).get("id") or entries[-1].outcome


def test_arm_wrestling_goes_on_until_only_one_succeeds():
    entries = Game("ana", "thug").do(arm_wrestling("ana", "thug"), 1, 59, 70, 100, 61, 60)
    assert [entry.outcome for entry in entries] == ["tied", "tied", "won"]
    assert winner(entries) == "thug"
    assert {entry.plan.seal for entry in entries} == {Seal.ALWAYS}


def test_an_endless_tie_is_a_draw():
    entries = Game("ana", "ben").do(arm_wrestling("ana", "ben"), *[50] * 40)
    assert (len(entries), winner(entries)) == (20, "draw")


def test_among_several_failures_drop_out_once_someone_succeeds():
    contest = arm_wrestling("ana", "ben", "cleo")
    entries = Game("ana", "ben", "cleo").do(contest, 90, 90, 90, 10, 90, 10, 90, 10)
    assert [len(entry.dice) for entry in entries] == [3, 3, 2]
    assert winner(entries) == "cleo"


@pytest.mark.parametrize(
    ("punch", "dodge", "result"),
    [
        (61, 62, "nobody"),
        (5, 61, "ana"),
        (30, 31, "guard"),
        (30, 30, "draw"),
        (1, 60, "ana"),
        (1, 1, "draw"),
        (33, 34, "guard"),
    ],
)
def test_a_punch_against_a_dodge(punch, dodge, result):
    assert winner(Game("ana", "guard").do(PUNCH, punch, dodge)) == result


def test_the_untrained_throw_no_die():
    chess = Ability(Characteristic.MIND, "chess", Text("Chess"))
    game = Game("ana", "ben")
    assert winner(game.do(Contest((Side("ana", chess), Side("ben", DODGE)), False), 9)) == "ben"
    assert winner(game.do(Contest((Side("ana", chess), Side("ben", chess)), True))) == "draw"


@pytest.mark.parametrize("actors", [("ana",), ("ana", "ana")])
def test_nobody_contests_alone(actors):
    assert Game("ana").objections(arm_wrestling(*actors)) == ["two_sides"]


def test_odds_with_different_skills_match_every_throw():
    game = Game(ana=sheet(skills={"fight": 45}), guard=sheet(skills={"dodge": 70}))
    wins = Counter()
    for punch, dodge in product(range(1, 101), repeat=2):
        ana = 200 if punch == 1 else punch * (punch <= 45)
        guard = 200 if dodge == 1 else dodge * (dodge <= 70)
        wins["nobody_wins" if ana == guard else "wins:Ana" if ana > guard else "wins:Guard"] += 1
    assert game.odds(PUNCH).open == {code: Fraction(n, 10_000) for code, n in wins.items()}


def test_odds_with_the_same_skill_match_every_course_of_the_contest():
    bodies = {"ana": 40, "ben": 55, "cleo": 80}
    chance = {actor: Fraction(body, 100) for actor, body in bodies.items()}

    @cache
    def wins(actor, still_in, left):
        if len(still_in) == 1 or not left:
            return int(still_in == (actor,))
        total = 0
        for throws in product((True, False), repeat=len(still_in)):
            passed = tuple(a for a, good in zip(still_in, throws, strict=True) if good)
            likelihood = prod(chance[a] if a in passed else 1 - chance[a] for a in still_in)
            total += likelihood * wins(actor, passed or still_in, left - 1)
        return total

    odds = Game(**{a: sheet(body=b) for a, b in bodies.items()}).odds(arm_wrestling(*bodies)).open
    for actor in bodies:
        assert odds[f"wins:{actor.title()}"] == wins(actor, tuple(bodies), MAX_EXCHANGES)


@pytest.mark.parametrize("same_skill", [True, False])
def test_six_equals_have_equal_odds_even_under_one_name(same_skill):
    game = Game(*"abcdef")
    actors = {key: replace(a, name=Text("Thug")) for key, a in game.table.actors.items()}
    game.table = replace(game.table, actors=actors)
    *wins, nobody = game.odds(replace(arm_wrestling(*actors), same_skill=same_skill)).open.values()
    assert wins == [(1 - nobody) / 6] * 6


def test_a_crowd_gets_no_odds():
    crowd = [f"thug{number}" for number in range(MAX_COUNTED_SIDES + 1)]
    assert Game(*crowd).odds(arm_wrestling(*crowd)).open == {}
