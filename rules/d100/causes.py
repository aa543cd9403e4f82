"""When a choice has lost its cause."""

from rules.d100.attacks import Attack, Spray
from rules.d100.harm import Fate
from rules.d100.minds import Break
from rules.d100.sheet import Breakdown, Sheet, State
from rules.d100.stage import encounter_with
from rules.engine import Choice, Closing, Table


def closing(choice: Choice, table: Table[Sheet]) -> Closing | None:
    actor, first = table[choice.about], choice.options[0]
    if isinstance(first, Spray):  # the bullets have left the gun, whatever became of the shooter
        return Closing("victim_gone") if table[first.hits[0].victim].retired else None
    if actor.retired:
        return Closing("left_play")
    match choice.code, first, choice.options[-1]:
        case "mortal", _, _ if actor.sheet.hit_points > 0:
            return Closing("not_mortal")
        case "breakdown", Break(delegated=True), _:
            if actor.sheet.breakdown is not Breakdown.UNDECIDED:
                return Closing("decided" if actor.sheet.breakdown else "calm")
        case "mercy", Fate(victim=victim), _:
            if table[victim].retired:
                return Closing("victim_gone")
            if table[victim].sheet.state is not State.KNOCKED_OUT:
                return Closing("victim_awake")
        case "target_down", _, Attack() as attack:
            if not encounter_with(table, actor.id):
                return Closing("out_of_encounter")
            if not (table[attack.victim].sheet.incapacity or table[attack.victim].retired):
                return Closing("target_up", attack)
    return None
