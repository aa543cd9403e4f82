"""Cards for what changes a sheet without an attack, and the GM's figures."""

from collections.abc import Iterator

from rules.d100.plug import strings
from rules.d100.plug.cards.attempts import TONES
from rules.d100.plug.cards.combat import time_notes, undefended
from rules.engine import Facts
from rules.plug.display import (
    Card,
    CardDice,
    CardInput,
    Die,
    Figure,
    names,
    names_in_sentence,
    signed,
)
from rules.plug.grammar import gettext as _
from rules.plug.grammar import ngettext


def harm(reading: CardInput) -> Card:
    cause = reading.summary["reason"] or strings.CAUSES[reading.summary["cause"]]
    dice = tuple(Die(str(die["face"]), f"d{die['sides']}") for die in reading.dice)
    return Card(
        f"{reading.actor} · {cause}",
        throw=CardDice(dice) if dice else None,
        outcome=str(strings.OUTCOMES.get(reading.outcome, "")),
        tone=TONES.get(reading.outcome, "plain"),
    )


def option(reading: CardInput) -> Card:
    return Card(
        strings.OPTIONS[reading.summary["option"]] % {"name": reading.actor},
        notes=undefended(reading),
    )


def time(reading: CardInput) -> Card:
    summary, rounds = reading.summary, reading.summary["active_rounds"]
    length = strings.duration(summary["minutes"])
    if rounds:
        length = ngettext("%(n)s round of exertion", "%(n)s rounds of exertion", rounds) % {
            "n": rounds
        }
    title = " · ".join(filter(None, [_("Time passes"), length, summary["reason"]]))
    return Card(
        title,
        notes=(
            _("For %(names)s.") % {"names": names_in_sentence(summary["for"])},
            *time_notes(reading),
        ),
    )


def _change(change: Facts) -> str:
    match change["what"]:
        case "characteristic":
            return (
                f"{strings.CHARACTERISTICS[change['key']]} {change['before']} → {change['after']}"
            )
        case "skill":
            sides = (change["before"], change["after"])
            known = strings.SKILLS.get(change["key"])
            return " → ".join(f"{s['name'] or known} {s['value']}" if s else "—" for s in sides)
        case "state":
            return str(strings.STATES[change["after"]])
        case "breakdown":
            return str(strings.BREAKDOWNS.get(change["after"], _("In control")))
    severity = strings.SEVERITIES.get(change.get("severity", ""))
    return strings.CHANGES[change["what"]] % {"name": change.get("name"), "severity": severity}


def amendment(reading: CardInput) -> Card:
    reason = reading.summary["reason"]
    why = [_("Reason: %(reason)s") % {"reason": reason}] if reason else []
    title = _("%(name)s’s sheet changes") % {"name": reading.actor}
    return Card(title, notes=(*map(_change, reading.summary["changes"]), *why))


def effect_figures(effects: Facts) -> Iterator[Figure]:
    if effects.get("preview") and not effects["bleeding"]:
        yield Figure(_("Nobody would worsen."), "")
    if treatable := effects.get("treatable"):
        yield Figure(_("Can be treated again"), names(treatable))
    for change in (*effects.get("harm", ()), *effects.get("bleeding", ())):
        for key, label in (("damage", _("Damage")), ("healed", _("Healed"))):
            if key in change:
                yield Figure(label, str(change[key]))
        value = f"{change['before']} → {change['after']}".replace("-", "−")
        if change.get("mortal"):
            value += ", " + _("bleeds out")
        elif change.get("penalty"):
            value += ", " + _("worsens to %(penalty)s") % {"penalty": signed(change["penalty"])}
        yield Figure(_("%(name)s’s hit points") % {"name": change["victim"]["name"]}, value)
