from dataclasses import replace

from rules.d100.attacks import Attack
from rules.d100.harm import severity_for
from rules.d100.horde import FinishOff
from rules.d100.orders import Action, Order
from rules.d100.sheet import Sheet
from rules.d100.stage import encounter_with, with_turn
from rules.d100.turn_actions import ReadyWeapon
from rules.engine import Step, Table
from rules.keys import sorted_keys
from rules.plug.mending import Mending


class D100Mending(Mending[Sheet]):
    def reconciled(self, before: Sheet, after: Sheet) -> Sheet:
        guns = {k: replace(g, loaded=min(g.loaded, g.capacity)) for k, g in after.firearms.items()}
        old = {key: wound for key, wound in after.wounds.items() if key in before.wounds}
        if after.body != before.body:  # the edit graded the wounds of the other sheet
            old = {k: replace(w, severity=before.wounds[k].severity) for k, w in old.items()}
        sheet = replace(after, firearms=guns, wounds=old, body=before.body).with_body(after.body)
        for key in sorted_keys(after.wounds.keys() - old.keys()):
            wound = after.wounds[key]
            sheet = sheet.with_wound(
                key, replace(wound, severity=severity_for(sheet, wound.damage))
            )
        return sheet


def with_turn_back(step: Step[Sheet], then: Table[Sheet], now: Table[Sheet]) -> Table[Sheet]:
    if not isinstance(step, Attack | ReadyWeapon | FinishOff) or getattr(step, "shot", 1) > 1:
        return now
    was, encounter = encounter_with(then, step.actor), encounter_with(now, step.actor)
    if not (was and encounter):
        return now
    made_up = isinstance(step, Attack) and step.replaces_voided(then)
    if was.round == encounter.round and not (made_up or encounter.turn(step.actor).attacked):
        return with_turn(now, step.actor, done=False)
    if not isinstance(step, Attack):
        return now
    turn = was.turn(step.actor)
    order = (turn.owed if made_up else turn.order) or Order(Action.ATTACK)
    return with_turn(now, step.actor, owed=order)
