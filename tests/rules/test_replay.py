"""The runner replays every entry that any rules test makes. These show that it can disagree."""

import pytest

from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.contests import Contest, Side
from rules.d100.sheet import Characteristic
from rules.dice import parse
from rules.plain_dice import PlainRoll
from rules.replay import find_mismatch, throwers
from tests.rules.two_d20 import game as two
from tests.support.engine import Game


def shot():
    game = Game("ana", "thug")
    return game.layers(game.do(Attack("thug", "ana", "pistol"), 37)[0])


def plain():
    game = Game("ana")
    return game.layers(game.do(PlainRoll(parse("2d6+1")), 3, 4)[0])


def contest():
    game, body = Game("ana", "ben"), Ability(Characteristic.BODY)
    return game.layers(game.do(Contest((Side("ana", body), Side("ben", body)), True), 5, 95)[0])


def struck(index):
    game = two.Game(ana=two.sheet(weapon=two.gun()), thug=two.sheet())
    return game.layers(game.do(two.attack(), *two.HIT, 2, 2, 2)[index])


def d20_test():
    return struck(0)


def damage():
    return struck(1)


@pytest.mark.parametrize(
    ("entry", "path", "forged", "cause"),
    [
        (shot, (0, "outcome"), "failure", "the outcome"),
        (shot, (0, "modifiers"), [{"value": -10}], "the target"),
        (shot, (0, "facts", "wounds", 0, "severity"), "light", "the wound"),
        (shot, (1, "facts", "check", "roll"), 36, "the roll"),
        (shot, (1, "dice"), [], "a d100 that was not thrown"),
        (shot, (1, "system", "version"), 99, "no version 99"),
        (shot, (1, "system", "key"), "os.path", "no rule system"),
        (shot, (1, "facts"), {}, "in the log, but the rules give"),
        (shot, (2, "facts", "harm", 0, "damage"), 20, "the damage"),
        (plain, (1, "facts", "total"), 9, "the total"),
        (plain, (0, "facts", "notation"), "1d6", "the dice"),
        (contest, (0, "facts", "winner"), {"id": "ben"}, "the winner"),
        (d20_test, (0, "outcome"), "failure", "the outcome"),
        (d20_test, (0, "facts", "needs"), 0, "the difficulty"),
        (damage, (1, "facts", "faces"), [1, 1, 1], "the dice"),
        (damage, (2, "facts", "harm", 0, "blows"), [1], "the damage"),
        (damage, (0, "facts", "hurt", 0, "injuries"), [], "injuries"),
    ],
)
def test_a_forged_fact_is_caught(entry, path, forged, cause):
    layers = holder = entry()
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = forged
    assert cause in find_mismatch(*layers)


def test_each_die_of_a_shared_throw_belongs_to_its_own_character():
    summary, detail, _effects = contest()
    assert throwers(summary | {"actor": None}, detail) == ["ana", "ben"]
