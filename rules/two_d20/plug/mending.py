from collections.abc import Mapping
from dataclasses import replace

from django.utils.translation import gettext as _

from rules.engine import Step, Table
from rules.plug.mending import Mending, Payment
from rules.two_d20 import recount
from rules.two_d20.pools import world_of
from rules.two_d20.sheet import Sheet
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.stage import encounter_with, with_turn
from rules.two_d20.turn_actions import kind_of_action
from rules.two_d20.turns import Move


class TwoD20Mending(Mending[Sheet]):
    chargeable = "momentum"

    def reconciled(self, before: Sheet, after: Sheet) -> Sheet:
        unplaced = [k for k in list(after.open_injuries)[after.slots :] if k not in before.injuries]
        injuries = {key: injury for key, injury in after.injuries.items() if key not in unplaced}
        stress = min(after.stress, max(after.max_stress, before.stress))
        sheet = replace(after, injuries=injuries, stress=stress)
        return replace(sheet, stable=sheet.stable and sheet.defeated)

    def recounted(
        self, table: Table[Sheet], payment: Payment
    ) -> tuple[Table[Sheet], Mapping[str, int]]:
        if payment.kind in ("test", "again") or payment.summary.get("spent"):
            return recount.recount_payments(table, payment.kind, payment.outcome, payment.summary)
        return recount.adjust_again(table, payment.kind, payment.before, payment.after), {}

    def charged(self, table: Table[Sheet], points: int) -> Table[Sheet]:
        world = world_of(table)
        return replace(table, world=replace(world, threat=world.threat + points))

    def shortfall(self, pool: str, points: int) -> str:
        sentences = {
            "momentum": _("It spent %(points)s Momentum that would not have been there."),
            "threat": _("It spent %(points)s Threat that would not have been there."),
        }
        return sentences[pool] % {"points": points}

    def shortfall_options(self, points: int) -> tuple[str, str]:
        return _("Do not charge"), _("Charge it as %(points)s Threat") % {"points": points}

    def shortfall_note(self, points: int, *, charged: bool) -> str:
        if charged:
            sentence = _("Overspent Momentum: %(points)s, charged as Threat.")
        else:
            sentence = _("Overspent Momentum: %(points)s, not charged.")
        return sentence % {"points": points}


def with_turn_back(step: Step[Sheet], then: Table[Sheet], now: Table[Sheet]) -> Table[Sheet]:
    if isinstance(step, Move):
        actor, kind = step.actor, kind_of_action(minor=True)
    elif isinstance(step, SkillTest) and not step.free:
        actor, kind = step.side.actor, kind_of_action(minor=False)
    else:
        return now
    was, encounter = encounter_with(then, actor), encounter_with(now, actor)
    if not (was and encounter):
        return now
    turn = encounter.turn(actor)
    if was.round == encounter.round and not turn.ended:
        return now  # without the entry, the action was never taken
    return with_turn(now, actor, owed=(*turn.owed, kind))
