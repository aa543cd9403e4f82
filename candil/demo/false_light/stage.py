"""Shorthand for 2d20 actions, used by the demo's scenes."""

import json
from dataclasses import dataclass
from enum import Enum, auto

from campaign.play.models import Intention
from campaign.table.models import Character
from candil.demo.writing import PostWriter, SceneWriter, key, sheet_of
from rules import codec
from rules.engine import Choice, Step
from rules.keys import in_order
from rules.two_d20.complications import Complicate
from rules.two_d20.plug.actions.spending import side_from
from rules.two_d20.sheet import Sheet
from rules.two_d20.sides import Hand, Side
from rules.two_d20.trial import Trial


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


class Stage(SceneWriter):
    def resolve(self, *intentions: Intention) -> "Ruling":
        return Ruling(self.gm, self.matter(*intentions))


class Ruling(PostWriter):
    def do(self, *steps: Step[Sheet]) -> None:
        self._roll(*steps)

    def test(self, trial: Trial) -> Outcome:
        *first, last = (e for e in self._entries(trial) if e.kind in ("test", "again"))
        hand = codec.decode(json.loads(last.detail)["facts"]["hands"][0], Hand)
        return Outcome(last.outcome == "success", bool(first), bool(hand.score.complications))

    def shoot(self, trial: Trial, victim: Character) -> tuple[Shot, Outcome]:
        """The victim must be unharmed so far, since the result is read from their sheet."""
        outcome, sheet = self.test(trial), sheet_of(victim)
        if not outcome.passed:
            return Shot.MISS, outcome
        if sheet.injuries:
            return Shot.INJURY, outcome
        return Shot.STRESS if sheet.stress else Shot.STOPPED, outcome

    def _last_wound(self, character: Character) -> str:
        return in_order(sheet_of(character).injuries)[-1]

    def _option(self, choice: Choice) -> int:
        """The GM takes every complication as Threat, which needs no narration."""
        threat = [step.threat if isinstance(step, Complicate) else 0 for step in choice.options]
        return threat.index(max(threat))
