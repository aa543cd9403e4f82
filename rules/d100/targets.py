"""Who can be attacked, and who is picked when nobody has chosen."""

from collections import Counter
from collections.abc import Iterable

from rules.d100.orders import HORDE, Action, Order
from rules.d100.sheet import Sheet
from rules.d100.stage import encounter_of, encounter_with, stage_of
from rules.engine import Table


def takes_part(table: Table[Sheet], actor: str) -> bool:
    zombies = encounter_of(table).horde
    gone = table[actor].retired or bool(
        zombies and table[actor].is_player and zombies.escaped(actor)
    )
    return not gone


def is_down(table: Table[Sheet], victim: str) -> bool:
    return victim != HORDE and bool(table[victim].sheet.incapacity)


def has_left(table: Table[Sheet], attacker: str, victim: str) -> bool:
    """Whether the victim is no longer in the attacker's encounter."""
    encounter = encounter_with(table, attacker)
    if victim == HORDE or encounter is None or is_down(table, victim):
        return False
    return victim not in encounter.order or not takes_part(table, victim)


def still_standing(table: Table[Sheet], attacker: str, *, players: bool) -> list[str]:
    """The player characters, or the NPCs, who are on their feet in the attacker's encounter."""
    encounter = encounter_with(table, attacker)
    return [
        actor
        for actor in (encounter.sequence if encounter else ())
        if actor != attacker
        and table[actor].is_player == players
        and takes_part(table, actor)
        and not is_down(table, actor)
    ]


def foes(table: Table[Sheet], attacker: str) -> list[str]:
    return still_standing(table, attacker, players=not table[attacker].is_player)


def least_attacked(candidates: list[str], orders: Iterable[Order | None]) -> str | None:
    aimed = Counter(order.victim for order in orders if order and order.action is Action.ATTACK)
    return min(candidates, key=aimed.__getitem__, default=None)


def cover_of(table: Table[Sheet], victim: str) -> int:
    encounter = stage_of(table).encounter
    return encounter.cover.get(victim, 0) if encounter else 0
