"""Momentum and Fortune spent with no test."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.engine import Dice, EntryType, Plan, Refusal, Result, Step, Table, Text
from rules.two_d20 import pools
from rules.two_d20.sheet import Sheet
from rules.two_d20.stage import stage_of, with_stage

MAX_HINDRANCE = 3


@dataclass(frozen=True)
class Spend(Step[Sheet]):
    """A `question`, a `fact`, half the `time`, or to `hinder` someone's next test."""

    kind = "spend"

    actor: str
    spend: str
    count: int = 1
    threat: bool = False
    target: str = ""
    what: Text | None = None

    def _paid(self, table: Table[Sheet]) -> Result[Sheet]:
        if self.spend == "hinder":
            if not self.target or self.target == self.actor:
                raise Refusal("hinder_whom")
            hindered = stage_of(table).hindered
            total = hindered.get(table[self.target].id, 0) + self.count
            if total > MAX_HINDRANCE:
                raise Refusal("too_hindered", name=table[self.target].name)
            table = with_stage(table, hindered={**hindered, self.target: total})
        return pools.pay(
            Result(table, "spent"), self.actor, self.spend, self.count, threat=self.threat
        )

    def plan(self, table: Table[Sheet]) -> Plan:
        paid = self._paid(table)
        others = (self.target,) if self.spend == "hinder" else ()
        summary = {
            "what": self.what,
            "target": table[self.target].ref if others else None,
            **paid.summary,
        }
        return Plan(EntryType.ADJUST, actor=self.actor, others=others, summary=summary)

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        return self._paid(table)


@dataclass(frozen=True)
class UseFortune(Step[Sheet]):
    """Spends Fortune on `second_wind`, `overcome` or `make_it_happen`. The defeated can too."""

    kind = "fortune"

    actor: str
    use: str
    points: int = 1
    what: Text | None = None

    def waits_for(self, table: Table[Sheet]) -> Iterator[tuple[str, str]]:
        if self.use == "second_wind":
            yield "death", self.actor

    def _paid(self, table: Table[Sheet]) -> Result[Sheet]:
        actor, overcoming = table[self.actor], stage_of(table).overcoming
        if actor.sheet.ending:
            raise Refusal(actor.sheet.ending, name=actor.name)
        if self.use == "second_wind":
            if not actor.sheet.dying:
                raise Refusal("not_dying", name=actor.name)
            table = table.with_sheet(actor.id, replace(actor.sheet, stable=True))
        elif self.use == "overcome":
            if actor.id in overcoming or not actor.sheet.untreated:
                raise Refusal("nothing_to_overcome", name=actor.name)
            table = with_stage(table, overcoming=(*overcoming, actor.id))
        points = self.points if self.use == "make_it_happen" else 1
        return pools.spend_fortune(Result(table, self.use), actor.id, self.use, points)

    def plan(self, table: Table[Sheet]) -> Plan:
        summary = {"use": self.use, "what": self.what, **self._paid(table).summary}
        return Plan(EntryType.ADJUST, actor=self.actor, summary=summary)

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        return self._paid(table)
