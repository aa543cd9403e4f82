"""Builds the card for each kind of 2d20 entry."""

from collections.abc import Callable
from dataclasses import replace

from rules.plug.display import Card, Reading
from rules.plug.plain import plain_card
from rules.two_d20.plug.cards import harm, table, trials
from rules.two_d20.plug.cards.payments import payments

# For each kind of entry: its card builder, and the rules page that explains it.
KINDS: dict[str, tuple[Callable[[Reading], Card], str]] = {
    "test": (trials.trial, "tests"),
    "again": (trials.again, "fortune"),
    "complication": (trials.complication, "tests"),
    "dice": (plain_card, "tests"),
    "damage": (harm.damage, "attacks"),
    "damage_again": (harm.damage_again, "attacks"),
    "linger": (harm.linger, "attacks"),
    "death_roll": (harm.death_roll, "harm"),
    "succumb": (harm.succumb, "harm"),
    "spend": (table.spend, "momentum"),
    "decree": (table.decree, "momentum"),
    "scene_ends": (table.interlude, "momentum"),
    "adventure": (table.interlude, "fortune"),
    "enlist": (table.interlude, "fortune"),
    "fortune": (table.fortune, "fortune"),
    "arrange": (table.arrange, "encounters"),
    "move": (table.move, "encounters"),
    "turns_end": (table.turns_end, "encounters"),
    "encounter_ends": (table.interlude, "encounters"),
    "rest": (table.interlude, "care"),
    "amendment": (table.amendment, "characters"),
}


def card(reading: Reading) -> Card:
    describe, rule = KINDS[reading.kind]
    if reading.kind == "test" and (aim := reading.summary["aim"]):
        rule = "attacks" if aim["purpose"] in ("attack", "quench") else "care"
    told = describe(reading)
    return replace(told, notes=(*told.notes, *payments(reading.summary)), rule=rule)
