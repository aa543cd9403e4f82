"""The odds on offer against those found by playing the steps on every throw."""

from collections import Counter
from fractions import Fraction
from unittest.mock import patch

import pytest

from rules.engine import Modifier, Step, Text
from rules.two_d20 import damage, odds
from rules.two_d20.damage import MAX_DICE, Damage, Strike
from rules.two_d20.sheet import Focus
from rules.two_d20.sides import Reroll
from tests.rules.two_d20.game import PHYSICAL, Game, gun, sheet, side, trial

# One face stands for all that score alike against 10: with no focus, and with a focus of 3.
PLAIN = {1: 1, 5: 9, 15: 10}
FOCUSED = {1: 3, 5: 7, 15: 10}
CHALLENGE = {1: 1, 2: 1, 3: 2, 5: 2}
AGAIN = {"reroll": Reroll.IF_FAILED}


class OutOfDiceError(Exception):
    pass


class Prefix:
    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, sides):
        if not self.faces:
            raise OutOfDiceError(sides)
        return self.faces.pop(0)


def endings(step, table, dice, thrown=()):
    """Each last result that the step can lead to, with its chance."""
    try:
        result = step.run(table, Prefix(thrown))
    except OutOfDiceError as wanted:
        faces = dice[wanted.args[0]]
        for face, ways in faces.items():
            for last, chance in endings(step, table, dice, (*thrown, face)):
                yield last, chance * Fraction(ways, sum(faces.values()))
        return
    if result.then and isinstance(result.then[0], Step):
        yield from endings(result.then[0], result.table, dice)
    else:
        yield result, Fraction(1)


@pytest.mark.parametrize(
    "step",
    [
        trial(difficulty=0),
        trial(difficulty=2, bought=1, modifiers=(Modifier(1),)),
        trial(difficulty=2, **AGAIN),
        trial(difficulty=4, **AGAIN),
        trial(difficulty=5, **AGAIN),
        trial(difficulty=4, critical=True, **AGAIN),
        trial(difficulty=4, bought=1, focus="f1", **AGAIN),
        trial(against="thug"),
        trial("thug", against="ana", modifiers=(Modifier(-1),)),
        trial("thug", against=side(**AGAIN)),
        trial(against=side("ben", **AGAIN), **AGAIN),
    ],
)
def test_the_chance_of_success(step):
    lucky = sheet(fortune=3, focuses={"f1": Focus(Text("Climbing"), "move", 3)})
    game = Game(6, ana=lucky, ben=lucky)
    played = endings(step, game.table, {20: FOCUSED if step.side.focus else PLAIN})
    offered = game.odds(step).open
    assert offered.get("success_rerolling", offered.get("success")) == sum(
        chance for result, chance in played if result.outcome == "success"
    )


def test_the_first_dice_have_their_own_odds():
    game = Game(ana=sheet(PHYSICAL, fortune=1))
    assert game.odds(trial()).open == {
        "success": Fraction(3, 4),
        "complication": Fraction(19, 100),
    }
    assert game.odds(trial(**AGAIN)).open == {
        "success_rerolling": Fraction(15, 16),
        "first_dice": Fraction(3, 4),
        "first_complication": Fraction(19, 100),
    }


@pytest.mark.parametrize(
    ("weapon", "victim", "how"),
    [
        (gun(), sheet(resistance=1), {}),
        (gun(piercing=1, vicious=True), sheet(PHYSICAL, resistance=2, stress=6), {"cover": 1}),
        (gun(spread=True), sheet(stress=8), {"bonus": 2}),
        (gun(), sheet(slots=1), {"reroll": "blanks"}),
        (gun(2, mental=True), sheet(PHYSICAL, slots=1, mental_resistance=2), {"cover": 2}),
    ],
)
def test_the_chances_of_damage(weapon, victim, how):
    game = Game(ana=sheet(fortune=1), thug=victim)
    step, played = Damage(Strike("thug", weapon, "ana", **how)), Counter()
    for result, chance in endings(step, game.table, {6: CHALLENGE, 20: {1: 1}}):
        after = result.table["thug"].sheet
        played["damages"] += chance * (after != victim)
        played["injures"] += chance * (after.injuries != victim.injuries)
        played["downs"] += chance * (after.state != victim.state)
    assert game.odds(step).hidden == +played
    assert not game.odds(step).open


def test_the_largest_contest_is_not_worked_out_throw_by_throw():
    game = Game(ana=sheet(fortune=1), thug=sheet(fortune=1))
    step = trial(bought=3, against=side("thug", bought=3, **AGAIN), **AGAIN)
    with patch.object(odds, "worth_rerolling", wraps=odds.worth_rerolling) as asked:
        assert Fraction(1, 2) < game.odds(step).open["success_rerolling"] < 1
    assert asked.call_count < 2000


def test_nor_is_the_largest_weapon():
    weapon = gun(MAX_DICE, spread=True, vicious=True, piercing=1)
    step = Damage(Strike("thug", weapon, "ana", cover=3))
    with patch.object(damage, "after_blows", wraps=damage.after_blows) as tried:
        assert 0 < Game(thug=sheet(resistance=5)).odds(step).hidden["downs"] < 1
    assert tried.call_count < 500
