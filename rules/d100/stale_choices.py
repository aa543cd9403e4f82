"""Decides whether an open choice no longer applies."""

from rules.d100.attacks import AssignAutomaticFire, Attack, CheckTarget, SetFallback
from rules.d100.breakdowns import SetBreakdown
from rules.d100.harm import Fate
from rules.d100.sheet import Breakdown, Sheet, State
from rules.d100.stage import encounter_with
from rules.d100.targets import has_left, is_down
from rules.engine import Choice, Closing, Table


def closing(choice: Choice, table: Table[Sheet]) -> Closing | None:
    actor, first = table[choice.about], choice.options[0]
    # The bullets have left the gun, whatever became of the shooter.
    if isinstance(first, AssignAutomaticFire):
        hits = (
            hit
            for each in choice.options
            if isinstance(each, AssignAutomaticFire)
            for hit in each.hits
        )
        return Closing("victim_gone") if all(table[hit.victim].retired for hit in hits) else None
    if actor.retired:
        return Closing("left_play")
    match choice.code, first, choice.options[-1]:
        case "mortal", _, _ if actor.sheet.hit_points > 0:
            return Closing("not_mortal")
        case "breakdown", SetBreakdown(delegated=True), _:
            if actor.sheet.breakdown is not Breakdown.UNDECIDED:
                return Closing("decided" if actor.sheet.breakdown else "calm")
        case "mercy", Fate(victim=victim), _:
            if table[victim].retired:
                return Closing("victim_gone")
            if table[victim].sheet.state is not State.KNOCKED_OUT:
                return Closing("victim_awake")
        case "target_down" | "target_gone", _, _:
            return _about_target(choice, table)
    return None


def _about_target(choice: Choice, table: Table[Sheet]) -> Closing | None:
    """Checks a choice about a lost target. Its last option holds the attack as first ordered."""
    last = choice.options[-1]
    attack = last.attack if isinstance(last, SetFallback) else last
    assert isinstance(attack, Attack)
    victim = attack.aimed_at
    if attack.shot == 1 and not encounter_with(table, attack.actor):
        return Closing("out_of_encounter")
    if not (is_down(table, victim) or has_left(table, attack.actor, victim)):
        return Closing("target_up", CheckTarget(attack))
    return None
