"""Play at random. `Game` also checks that each step is stored, logged and worded."""

import ast
from dataclasses import replace
from pathlib import Path
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from rules import encounters, two_d20
from rules.engine import Modifier, Refusal, Text
from rules.two_d20.amendments import Amendment
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.interludes import (
    AdjustPools,
    EndEncounter,
    EndScene,
    EnterPlay,
    NewAdventure,
    Rest,
)
from rules.two_d20.plug import cards, strings
from rules.two_d20.sheet import Distance
from rules.two_d20.sides import Reroll
from rules.two_d20.spends import Spend, UseFortune
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange, EndTurns, Move
from tests.rules.two_d20.game import (
    CAST,
    MENTAL,
    PHYSICAL,
    SYSTEM,
    TREATED,
    ZONES,
    Game,
    attack,
    care,
    gun,
    sheet,
    side,
    trial,
)

SEEDS = st.integers(0, 2**32)
WORDS = Text("In so many words")


class Play:
    def __init__(self, seed):
        self.random = Random(seed)
        house = self.pick({}, {"critical_die": "three_bonus", "cost_fact": None, "cost_die_1": 0})
        sheets = {name: self.any_sheet() for name in CAST}
        self.game = Game(self.pick(0, 3, 6), self.pick(0, 5), house, **sheets)
        self.start = self.game.table

    def pick(self, *options):
        return self.random.choice(options)

    def sometimes(self):
        return self.random.random() < 0.25

    def roll(self, sides):
        return self.pick(1, sides) if self.sometimes() else self.random.randint(1, sides)

    def any_weapon(self):
        qualities = {quality: self.sometimes() for quality in (*strings.EFFECTS, "mental")}
        loaded, band = self.pick(None, 1, 6), self.pick(*Distance)
        return gun(self.pick(1, 4), band, ammunition=loaded, piercing=self.pick(0, 1), **qualities)

    def any_sheet(self):
        slots = self.pick(1, 3, 3)
        injuries = self.random.choices((PHYSICAL, MENTAL, TREATED), k=self.pick(0, 0, 2, 3))
        return sheet(
            *injuries[:slots],
            weapon=self.any_weapon(),
            slots=slots,
            fortune=self.pick(0, 2, 5),
            resistance=self.pick(0, 2),
        )

    def any_spends(self):
        return {
            "bought": self.pick(0, 0, 1, 3),
            "critical": self.sometimes(),
            "threat": not self.sometimes(),
            "reroll": self.pick(Reroll.NEVER, *Reroll),
        }

    def any_test(self, one, other, third):
        wished = self.random.sample(("damage", "treat", "question", "fact", "time"), 2)
        how = self.any_spends() | {
            "wishes": {spend: self.pick(1, 2) for spend in wished},
            "extra": self.pick("", "", "", "momentum", "fortune"),
            "early": self.sometimes(),
            "modifiers": (Modifier(self.pick(-3, 0, 1), reason=WORDS),),
            "against": side(other, **self.any_spends()) if self.sometimes() else None,
        }
        damage = self.pick("", "blanks", "ask")
        return self.pick(
            trial(one, self.pick(0, 1, 3), **how),
            *[attack(one, other, others=(third,), reroll_damage=damage, **how)] * 2,
            care(self.pick("treat", "stabilise", "quench"), other, "w1", one, **how),
        )

    def any_step(self):
        one, other, third = self.random.sample(CAST, 3)
        place = Place(self.pick(0, 0, 1), self.pick("", other), self.pick(0, 2))
        if self.pick(True, False):
            return self.any_test(one, other, third)
        spend = self.pick("question", "fact", "time", "hinder")
        return self.pick(
            Spend(one, spend, self.pick(1, 2), self.sometimes(), other, WORDS),
            UseFortune(one, self.pick("second_wind", "overcome", "make_it_happen")),
            Damage(Strike(one, self.any_weapon(), bonus=self.pick(0, 4), cover=1, reason=WORDS)),
            Move(one, place, self.pick("", "momentum"), self.sometimes(), self.sometimes()),
            Arrange(self.pick(CAST, (one, other)), ZONES, {one: place}),
            *[EndTurns(self.pick(CAST, (one,), (one, other)))] * 2,
            AdjustPools(WORDS, *(self.pick(-1, 0, 2) for _pool in range(3)), (one,)),
            Amendment(one, self.pick(self.any_sheet(), replace(sheet(), weapons={})), WORDS),
            self.pick(Rest((one,)), EndEncounter(), EndScene(), NewAdventure(), EnterPlay("ben")),
        )

    def stands(self, step):
        try:
            step.plan(self.game.table)
        except Refusal:
            assert self.game.objections(step)
            return False
        return True

    def play(self, steps=30):
        game = self.game
        for _step in range(steps):
            if game.questions and self.sometimes():
                if not game.take_up(self.random.randrange(len(game.questions))):
                    game.agenda.clear()
            elif self.stands(step := self.any_step()):
                game.do(step, override=True, dice=self)
            while game.choice:
                game.choose(self.pick(*game.options), dice=self)
        return game


@settings(max_examples=60)
@given(SEEDS)
def test_pools_and_sheets_stay_in_bounds_and_every_change_of_a_pool_is_told(seed):
    play = Play(seed)
    before = play.start
    for entry in play.play().log:
        after = entry.result.table
        assert 0 <= after.world.momentum <= 6
        assert min(after.world.threat, after.world.spill) >= 0
        for pool in ("momentum", "threat"):
            change = [getattr(table.world, pool) for table in (before, after)]
            assert entry.summary.get("pools", {}).get(pool, change[:1] * 2) == change
        for name in CAST:
            was, now = before[name].sheet, after[name].sheet
            assert min(now.fortune, now.resistance, now.stress) >= 0
            assert now.stress <= now.max_stress
            assert len(now.open_injuries) <= now.slots
            assert all((weapon.ammunition or 0) >= 0 for weapon in now.weapons.values())
            if entry.kind not in ("amendment", "decree", "adventure", "enlist"):
                paid = entry.summary.get("fortune", ())
                told = sum(each["points"] for each in paid if each["by"]["id"] == name)
                assert was.fortune - now.fortune == told
                assert was.defeated or not now.ending
        assert SYSTEM.wording.stage_notes(after)
        assert bool(SYSTEM.encounters.tracker(after)) == bool(after.stage.encounter)
        before = after


@settings(max_examples=5)
@given(SEEDS)
def test_the_same_dice_give_the_same_play(seed):
    first, second = (Play(seed).play(15).log for _ in range(2))
    assert [(e.told, e.result) for e in first] == [(e.told, e.result) for e in second]


def codes_given_to(name):
    return {
        node.args[0].value
        for path in (*Path(two_d20.__file__).parent.glob("*.py"), Path(encounters.__file__))
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name
        if isinstance(node.args[0], ast.Constant)
    }


def test_every_refusal_choice_and_kind_of_entry_has_words():
    assert "no_encounter" in codes_given_to("Refusal")
    assert codes_given_to("Refusal") | strings.RULES.keys() <= strings.REFUSALS.keys()
    assert codes_given_to("Choice") == strings.QUESTIONS.keys()
    assert {step.kind for step in SYSTEM.engine.steps} == cards.KINDS.keys()
