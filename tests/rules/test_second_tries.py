"""Which rolls in one post count as the same check."""

from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.contests import Contest, Side
from rules.d100.sheet import Characteristic
from tests.support.engine import Game

FIGHT, DODGE = Ability(Characteristic.BODY, "fight"), Ability(Characteristic.SPEED, "dodge")


def test_a_contest_is_the_same_only_with_the_same_skill_on_each_side():
    def attempt(**sides):
        contest = Contest(tuple(Side(*side) for side in sides.items()), same_skill=False)
        return contest.plan(Game("ana", "ben").table).attempt

    assert attempt(ana=FIGHT, ben=DODGE) == attempt(ben=DODGE, ana=FIGHT)
    assert attempt(ana=FIGHT, ben=DODGE) != attempt(ana=DODGE, ben=FIGHT)
    assert attempt(ana=FIGHT, ben=FIGHT) != attempt(ana=DODGE, ben=DODGE)


def test_a_shot_and_a_blow_at_one_target_are_different_checks():
    table = Game("ana", "thug").table
    shot, blow, other_blow = (Attack("ana", "thug", w) for w in ("pistol", "knife", "sword"))
    assert shot.plan(table).attempt != blow.plan(table).attempt == other_blow.plan(table).attempt
