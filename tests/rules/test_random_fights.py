"""Fights played at random. `Game` also checks that each step is stored, logged and worded."""

import ast
from dataclasses import replace
from pathlib import Path
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from rules import d100, encounters
from rules.d100.attacks import Attack
from rules.d100.breakdowns import Aid, Calm, Challenge
from rules.d100.clock import PassTime
from rules.d100.defence import Guard
from rules.d100.first_aid import LIGHT_WOUNDS, Treat
from rules.d100.harm import Harm
from rules.d100.horde import SetHorde
from rules.d100.initiative import Initiative, Reorder
from rules.d100.orders import HORDE, Action, Mode, Order
from rules.d100.plug.strings import REFUSALS
from rules.d100.sheet import Cause
from rules.d100.stage import SetPiece
from rules.dice import parse
from rules.engine import Refusal
from tests.support.engine import PISTOL, SYSTEM, Game, attack, sheet

CAST = ("ana", "ben", "cleo", "thug", "boss")
SEEDS = st.integers(0, 2**32)


class WildDice:
    """Throws special results far more often than honest dice do."""

    def __init__(self, seed):
        self.random = Random(seed)

    def roll(self, sides):
        if sides == 100 and self.random.random() < 0.2:
            return self.random.choice((1, 11, 44, 88, 100))
        return self.random.randint(1, sides)


class Fight:
    def __init__(self, seed):
        self.random, self.dice = Random(seed), WildDice(seed + 1)
        self.game = Game(**{name: self.any_sheet() for name in CAST})

    def pick(self, *options):
        return self.random.choice(options)

    def sometimes(self):
        return self.random.random() < 0.2

    def any_sheet(self):
        return sheet(
            body=self.pick(40, 80, 150),
            skills={"firearms": self.pick(None, 45, 80, 80), "first_aid": self.pick(None, 70)},
            pistol=replace(PISTOL, loaded=self.pick(0, 2, 15), spare=self.pick(None, 0, 5)),
        )

    def any_order(self, actor):
        rivals = [name for name in self.game.encounter.order if name != actor]
        victim = self.pick(*rivals, *[HORDE] * 4 * bool(self.game.encounter.horde))
        others = (self.pick(*rivals),) * self.sometimes()
        order = self.pick(
            attack(victim, self.pick(None, "knife", "sword")),
            attack(victim, "pistol", shots=self.pick(1, 2, 3), others=others),
            attack(victim, "smg", mode=self.pick(*Mode), others=others),
            Order(Action.DEFEND, skill=self.pick("dodge", "fight")),
            Order(self.pick(*Action), victim, self.pick("pistol", "smg", "knife")),
        )
        switches = ("head", "point_blank", "anyway", "guarded", "stays", "helped")
        return replace(order, **{name: self.sometimes() for name in switches})

    def any_interruption(self):
        one, other = self.random.sample(CAST, 2)
        wound = self.pick(LIGHT_WOUNDS, *self.game[other].wounds)
        return self.pick(
            *[Treat(one, other, wound, relaxed=self.pick(True, False))] * 3,
            Attack(one, other, "pistol", shots=2, guard=Guard()),
            Harm(one, parse("3d10"), self.pick(*Cause)),
            PassTime((one, other), self.pick(3, 30, 1440)),
            Challenge(one),
            self.pick(Aid(one, other), Calm(other)),
            Initiative((one,), (other,)),
            Reorder(tuple(self.random.sample(self.game.encounter.order, 3))),
        )

    def stands(self, step):
        try:
            step.plan(self.game.table)
        except Refusal:
            assert self.game.objections(step)
            return False
        return True

    def attempt(self, step):
        if not self.stands(step):
            return
        self.game.do(step, override=True, dice=self.dice)
        while self.game.choice:
            self.game.choose(self.pick(*self.game.options), dice=self.dice)

    def allowed(self, actor, order):
        step = self.game.proceed(**{actor: order})
        return self.stands(step) and (self.sometimes() or not self.game.objections(step))

    def play(self, rounds=3):
        game = self.game
        self.attempt(Initiative(CAST[:4], (self.pick(*CAST[:4]),)))
        if self.pick(True, False):
            self.attempt(SetHorde(CAST[:3], self.pick(1, 2, 3), self.pick(*SetPiece), 2))
        for number in range(1, rounds + 1):
            for _turn in range(len(CAST) + 2):
                self.attempt(self.any_interruption())
                orders = {actor: self.any_order(actor) for actor in game.encounter.to_act}
                orders = {a: o if self.allowed(a, o) else Order() for a, o in orders.items()}
                self.attempt(game.proceed(not self.sometimes(), **orders))
                if game.encounter.round > number:
                    break
            assert game.encounter.round == number + 1, "the round never ends"
            assert SYSTEM.encounters.tracker(game.table)
        return game


@settings(max_examples=80)
@given(SEEDS)
def test_rounds_end_and_wounds_and_ammunition_stay_in_bounds(seed):
    previous = dict.fromkeys(CAST, sheet())
    for entry in Fight(seed).play().log:
        for name in CAST:
            before, after = previous[name], entry.result.table[name].sheet
            previous[name] = after
            for gun in after.firearms.values():
                assert 0 <= gun.loaded <= gun.capacity
                assert (gun.spare or 0) >= 0
            for key, wound in before.wounds.items():
                healed = wound.unhealed - after.wounds[key].unhealed
                assert healed <= wound.unhealed
                assert healed <= 0 or key in entry.summary["treats"]
                assert healed >= 0 or wound.bleeds


@settings(max_examples=10)
@given(SEEDS)
def test_the_same_dice_give_the_same_fight(seed):
    first, second = (Fight(seed).play(2).log for _ in range(2))
    assert [(e.told, e.result) for e in first] == [(e.told, e.result) for e in second]


def bands(entries, start):
    """What the rules let the table know of Ana's wounds, entry by entry."""
    sheets = [start, *(entry.result.table["ana"].sheet for entry in entries)]
    return [(s.penalty, s.incapacity, [w.severity for w in s.wounds.values()]) for s in sheets]


@settings(max_examples=40)
@given(SEEDS, st.sampled_from([(3, 9), (31, 38), (61, 70)]))
def test_the_table_is_told_the_same_whatever_the_damage_within_a_band(seed, damages):
    twins = []
    for damage in damages:
        fight, ana = Fight(seed), sheet(body=150, wounds=[damage])
        fight.game.table = fight.game.table.with_sheet("ana", ana)
        log = fight.play(1).log
        twins.append(zip([None, *(entry.told for entry in log)], bands(log, ana), strict=True))
    for (told, band), (twin_told, twin_band) in zip(*twins, strict=False):
        if band != twin_band:
            break
        assert told == twin_told


def test_every_refusal_in_the_engine_has_words():
    codes = {
        node.args[0].value
        for path in (*Path(d100.__file__).parent.glob("*.py"), Path(encounters.__file__))
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refusal"
        if isinstance(node.args[0], ast.Constant)
    }
    assert "no_encounter" in codes
    assert codes <= REFUSALS.keys()
