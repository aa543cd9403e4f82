"""Decides whether an open choice no longer applies. A held roll's first option keeps its dice."""

from rules.engine import Choice, Closing, Table
from rules.two_d20.damage import RerollDamage
from rules.two_d20.sheet import Sheet


def closing(choice: Choice, table: Table[Sheet]) -> Closing | None:
    actor, first = table[choice.about], choice.options[0]
    if choice.code == "death" and not actor.sheet.dying:
        return Closing("already_lost" if actor.sheet.ending else "not_dying")
    if isinstance(first, RerollDamage) and table[first.strike.victim].sheet.ending:
        return Closing("victim_lost")
    if actor.retired:
        return Closing("left_play", first if choice.holds else None)
    if choice.holds and not actor.sheet.fortune:
        return Closing("no_fortune", first)
    return None
