"""Reapplies an entry's payments and gains to pools that a mend has changed.

Each payment keeps the amount and the pool shown on its card. No pool goes below 0.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict

from rules.engine import Facts, Result, Table
from rules.two_d20 import pools
from rules.two_d20.pools import MAX_MOMENTUM, World, world_of
from rules.two_d20.sheet import Sheet

_FOR_THE_ACTION = ("early", "action", "minor")


def _pay_again(result: Result[Sheet], spent: Iterable[Facts], short: Counter[str]) -> Result[Sheet]:
    for paid in spent:
        world, held = world_of(result.table), pools.momentum_for(result.table, paid["by"]["id"])
        taken, threat = min(held, paid["momentum"]), world.threat + paid["threat"]
        spilt = min(taken, held - world.momentum)
        short.update(momentum=paid["momentum"] - taken, threat=max(0, -threat))
        result = pools.change(
            result,
            spill=world.spill - spilt,
            momentum=world.momentum - (taken - spilt),
            threat=max(0, threat),
        )
    return result


def recount_payments(
    table: Table[Sheet], kind: str, outcome: str, summary: Facts
) -> tuple[Table[Sheet], Counter[str]]:
    """Returns the table after an entry's payments, and each pool's shortfall.

    A test's payments are made in the same order as in `SkillTest`.
    """
    result, short, spent = Result(table, ""), Counter[str](), summary.get("spent", ())
    if kind not in ("test", "again"):
        return _pay_again(result, spent, short).table, +short
    action = [paid for paid in spent if paid["spend"] in _FOR_THE_ACTION]
    dice = [paid for paid in spent if paid["spend"] == "die"]
    result = _pay_again(result, action, short)
    if kind == "test":
        result = _pay_again(pools.drop_spill(result), dice, short)
    if outcome in ("success", "failure"):
        result = pools.drop_spill(result)
        if "margin" in summary:
            winner = summary["sides"][outcome == "failure"]["actor"]["id"]
            result = pools.earn(result, winner, summary["margin"])
        wishes = [paid for paid in spent if paid not in action + dice]
        result = pools.bank(_pay_again(result, wishes, short))
    return result.table, +short


def adjust_again(table: Table[Sheet], kind: str, before: World, after: World) -> Table[Sheet]:
    """Reapplies an entry with no payments, which took the pools from `before` to `after`."""
    result, world = Result(table, ""), world_of(table)
    if kind == "adventure":
        return pools.change(result, **asdict(after)).table
    if kind == "scene_ends":
        momentum = max(0, world.momentum - table.house["decay"])
        return pools.change(pools.drop_spill(result), momentum=momentum).table
    return pools.change(
        result,
        momentum=max(0, min(MAX_MOMENTUM, world.momentum + after.momentum - before.momentum)),
        threat=max(0, world.threat + after.threat - before.threat),
    ).table
