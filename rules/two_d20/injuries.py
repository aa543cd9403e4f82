"""Turns the damage left after resistance into Stress, injuries, death or madness."""

from collections.abc import Sequence
from dataclasses import replace

from rules.engine import Result
from rules.keys import sorted_keys
from rules.two_d20 import pools
from rules.two_d20.sheet import Ending, Injury, Sheet
from rules.two_d20.turn_actions import delay_effect

CRITICAL_HIT = 5

Blow = tuple[int, str]  # damage after resistance, and where it lands if that is known


def after_blows(sheet: Sheet, blows: Sequence[Blow], *, mental: bool) -> Sheet:
    """Applies one attack's blows. They can defeat a character or finish one off, never both."""
    if sheet.ending or not any(damage > 0 for damage, _location in blows):
        return sheet
    if sheet.defeated:
        return replace(sheet, ending=Ending.MAD if mental else Ending.DEAD, lingering=None)
    for damage, location in blows:
        if damage <= 0 or (not sheet.stress_left and sheet.defeated):
            continue
        injuries = (damage >= CRITICAL_HIT) + (damage >= sheet.stress_left)
        sheet = replace(sheet, stress=min(sheet.max_stress, sheet.stress + damage))
        for _injury in range(min(injuries, sheet.slots - len(sheet.open_injuries))):
            sheet = sheet.injured(Injury(mental, location))
    return replace(sheet, stable=False)


def add_blows(
    result: Result[Sheet], victim: str, blows: Sequence[Blow], *, mental: bool
) -> Result[Sheet]:
    """Adds blows to a result: condition and injuries in the summary, figures in the effects."""
    actor = result.table[victim]
    before, after = actor.sheet, after_blows(actor.sheet, blows, mental=mental)
    table = result.table.with_sheet(victim, after)
    if after.dying and not before.dying:
        table = delay_effect(table, victim, "death")
    new = sorted_keys(after.injuries.keys() - before.injuries.keys())
    told = {
        "victim": actor.ref,
        "condition": after.condition,
        "state": after.state,
        "injuries": [after.injuries[key].facts(key) for key in new],
    }
    figures = {
        "victim": actor.ref,
        "blows": [damage for damage, _location in blows],
        "maximum": before.max_stress,
        "before": before.stress_left,
        "after": after.stress_left,
        "injuries_before": len(before.open_injuries),
        "slots": before.slots,
    }
    effects = {**result.effects, "harm": [*result.effects.get("harm", ()), figures]}
    return pools.add_fact(replace(result, table=table, effects=effects), "hurt", told)
