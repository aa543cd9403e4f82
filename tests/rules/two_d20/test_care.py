"""Where care is given from, and which tests count as a second try."""

import pytest

from rules.two_d20.sheet import PersistentDamage
from rules.two_d20.stage import Place
from tests.rules.two_d20.game import MISS, Game, attack, care, dying, trial


def ward():
    return Game(ben=dying(lingering=PersistentDamage(1, 2, 2)))


@pytest.mark.parametrize("step", [care("stabilise"), care("quench"), care("treat", injury="w1")])
@pytest.mark.parametrize(("zone", "rules"), [(0, []), (1, ["care_from_afar"])])
def test_care_is_given_in_the_patients_zone(step, zone, rules):
    assert ward().fight(ben=Place(zone)).objections(step) == rules


def test_other_care_or_another_opponent_makes_another_check():
    steps = [
        *(care("stabilise"), care("treat", injury="w1"), care("treat", injury="w2")),
        *(trial(), trial(against="thug"), trial(against="boss")),
    ]
    assert len({step.plan(ward().table).attempt for step in steps}) == len(steps)


def test_the_next_rounds_attack_is_no_second_try():
    game = Game().fight()
    (first,) = game.do(attack(), *MISS)
    assert attack().plan(game.table).attempt == first.plan.attempt
    game.end_round()
    assert attack().plan(game.table).attempt != first.plan.attempt
