"""The encounter tracker, which every reader sees."""

from collections.abc import Iterator

from rules import codec
from rules.d100 import horde
from rules.d100.attempt import unable_to_act
from rules.d100.plug.strings import BREAKDOWNS, DENSITIES, PIECES, STATES
from rules.d100.rounds import may_recover
from rules.d100.sheet import Sheet
from rules.d100.stage import encounter_of, stage_of
from rules.d100.targets import takes_part
from rules.engine import Facts, Table
from rules.plug.display import Gauge, Tracker, TrackerRow
from rules.plug.grammar import gettext as _
from rules.plug.grammar import ngettext


def tags(table: Table[Sheet], actor: str) -> list[str]:
    """A combatant's status tags. NPCs have them too, so they repeat only what cards have shown."""
    sheet, encounter = table[actor].sheet, encounter_of(table)
    if sheet.incapacity:
        return [str(STATES[sheet.incapacity])]
    shown = {
        _("Stunned"): sheet.stun,
        str(BREAKDOWNS.get(sheet.breakdown or "")): sheet.breakdown,
        _("Surprised"): encounter.is_surprised(actor),
        _("Cover −%(cover)s") % {"cover": encounter.cover.get(actor)}: actor in encounter.cover,
        _("Acts last"): actor in encounter.last or encounter.turn(actor).late,
        _("has a voided action to take again"): encounter.turn(actor).owed,
    }
    return [tag for tag, holds in shown.items() if holds]


def _row(table: Table[Sheet], key: str) -> TrackerRow:
    actor, turn = table[key], encounter_of(table).turn(key)
    settled = ""
    if not takes_part(table, key):
        settled = _("out of the fight")
    elif turn.done:
        settled = _("has acted")
    elif unable_to_act(actor) and not may_recover(actor.sheet):
        settled = _("cannot act")
    elif actor.is_player and actor.sheet.breakdown:
        settled = _("the GM decides")
    elif actor.is_player and turn.order:
        settled = _("has declared")
    return TrackerRow(key, str(actor.name), tuple(tags(table, key)), actor.is_player, settled)


def gauges(standing: Facts) -> Iterator[Gauge]:
    size = standing["size"]
    if standing["piece"] == "hold":
        lead = standing["lead"]
        text = ngettext("%(lead)s round of lead", "%(lead)s rounds of lead", lead) % {"lead": lead}
        yield Gauge(_("Lead"), lead, size, text if lead else _("none left: the horde attacks"))
    if standing["piece"] == "clear":
        text = _("%(killed)s of %(goal)s killed") % standing
        done = standing["killed"] >= standing["goal"]
        yield Gauge(
            _("Zombies"),
            standing["killed"],
            standing["goal"],
            _("the way is clear") if done else text,
        )
    for runner in standing["crossing"]:
        left = runner["left"]
        text = ngettext("%(left)s round to go", "%(left)s rounds to go", left) % {"left": left}
        yield Gauge(runner["actor"]["name"], size - left, size, text if left else _("has crossed"))


def density_note(density: int) -> str:
    facts = {"name": DENSITIES[density], "target": 30 * density}
    return _("%(name)s: the horde attacks at %(target)s.") % facts


def tracker(table: Table[Sheet]) -> Tracker | None:
    encounter = stage_of(table).encounter
    if encounter is None:
        return None
    title = _("Round %(round)s") % {"round": encounter.round}
    combatants = tuple(_row(table, actor) for actor in encounter.sequence)
    if encounter.horde is None:
        return Tracker(title, combatants, rule="encounters", round=encounter.round)
    standing = codec.unwrap_text(codec.encode(horde.progress_facts(table)))
    title = f"{PIECES[encounter.horde.piece]} · {title}"
    notes = (density_note(encounter.horde.density),)
    return Tracker(title, combatants, tuple(gauges(standing)), notes, "hordes", encounter.round)
