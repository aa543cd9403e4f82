"""What a mend needs from a system, besides running its steps again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic

from rules.engine import Facts, S, Table


@dataclass(frozen=True)
class Payment:
    """An entry's logged payments and gains, with the pools before and after it."""

    kind: str
    outcome: str
    summary: Facts
    before: Any
    after: Any


class Mending(Generic[S]):
    """The defaults suit a system with no pools, whose sheets have no fields that must agree."""

    chargeable: str = ""  # the pool whose shortfall the GM may charge for

    def reconciled(self, before: S, after: S) -> S:
        """Makes `after` consistent. It is `before` with another sheet's changes merged in."""
        return after

    def recounted(self, table: Table[S], payment: Payment) -> tuple[Table[S], Mapping[str, int]]:
        """Reapplies the payments and gains. Returns the table, and each pool's shortfall."""
        return table, {}

    def charged(self, table: Table[S], points: int) -> Table[S]:
        return table

    def shortfall(self, pool: str, points: int) -> str:
        """The message for an entry that spent `points` more than the pool would have held."""
        return ""

    def shortfall_options(self, points: int) -> tuple[str, str]:
        """The labels of the two options: forgiving a shortfall, and charging for it."""
        return "", ""

    def shortfall_note(self, points: int, *, charged: bool) -> str:
        """What the GM did about a shortfall, for the mend's card."""
        return ""
