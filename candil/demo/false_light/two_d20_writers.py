"""Shorthand for 2d20 actions, used by the demo's scenes."""

import json
from dataclasses import dataclass
from enum import Enum, auto

from campaign.play.models import Intention
from campaign.table.models import Character
from candil.demo.writers import PostWriter, SceneWriter, key, sheet_of
from rules import codec
from rules.engine import Choice, Step
from rules.keys import sorted_keys
from rules.two_d20.complications import ChooseComplications
from rules.two_d20.plug.actions.spending import side_from
from rules.two_d20.sheet import Sheet
from rules.two_d20.sides import Side, SideDice
from rules.two_d20.skill_tests import SkillTest


class Shot(Enum):
    MISS = auto()
    STOPPED = auto()  # by cover and resistance
    STRESS = auto()
    INJURY = auto()


@dataclass(frozen=True)
class Outcome:
    passed: bool
    rerolled: bool
    complicated: bool


def as_declared(intention: Intention) -> Side:
    assert intention.character
    return side_from(key(intention.character), intention.plan)


class TwoD20SceneWriter(SceneWriter):
    def resolve(self, *intentions: Intention) -> "TwoD20PostWriter":
        return TwoD20PostWriter(self.gm, self.resolution_target(*intentions))


class TwoD20PostWriter(PostWriter):
    def do(self, *steps: Step[Sheet]) -> None:
        self._roll(*steps)

    def test(self, trial: SkillTest) -> Outcome:
        *first, last = (e for e in self._entries(trial) if e.kind in ("test", "again"))
        hand = codec.decode(json.loads(last.detail)["facts"]["hands"][0], SideDice)
        return Outcome(last.outcome == "success", bool(first), bool(hand.score.complications))

    def shoot(self, trial: SkillTest, victim: Character) -> tuple[Shot, Outcome]:
        """The victim must be unharmed so far, since the result is read from their sheet."""
        outcome, sheet = self.test(trial), sheet_of(victim)
        if not outcome.passed:
            return Shot.MISS, outcome
        if sheet.injuries:
            return Shot.INJURY, outcome
        return Shot.STRESS if sheet.stress else Shot.STOPPED, outcome

    def _last_wound(self, character: Character) -> str:
        return sorted_keys(sheet_of(character).injuries)[-1]

    def _option(self, choice: Choice) -> int:
        """The GM takes every complication as Threat, which needs no narration."""
        threat = [
            step.threat if isinstance(step, ChooseComplications) else 0 for step in choice.options
        ]
        return threat.index(max(threat))
