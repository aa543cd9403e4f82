"""A roll of any dice expression. Every system offers it, and it has no effect in the rules."""

from dataclasses import dataclass
from typing import Any

from rules.dice import Expression
from rules.engine import Dice, Plan, Refusal, Result, Step, Table, Text


@dataclass(frozen=True)
class PlainRoll(Step[Any]):
    kind = "dice"

    expression: Expression
    actor: str | None = None
    purpose: Text | None = None

    def plan(self, table: Table[Any]) -> Plan:
        if not self.expression.pools:
            raise Refusal("dice_only_number")
        notation = str(self.expression)
        return Plan(
            actor=self.actor and table[self.actor].id,
            summary={"notation": notation, "purpose": self.purpose},
            attempt=notation,
        )

    def run(self, table: Table[Any], dice: Dice) -> Result[Any]:
        throw = self.expression.roll(dice)
        return Result(table, "rolled", detail={"faces": throw.faces, "total": throw.total})
