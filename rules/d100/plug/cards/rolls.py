"""Cards for checks, contests, mental challenges and first aid."""

from dataclasses import replace

from rules.d100.plug import strings
from rules.d100.plug.cards.attempts import ability_label, attempt_card, rivals
from rules.d100.plug.wound_descriptions import wound_line
from rules.keys import sorted_keys
from rules.plug.display import Card, CardInput, Wounded
from rules.plug.grammar import gettext as _


def _outcome_labels(good: str, bad: str) -> dict[str, str]:
    return {"success": good, "critical": good, "failure": bad, "fumble": bad}


def check(reading: CardInput) -> Card:
    return attempt_card(reading, f"{reading.actor} · {ability_label(reading.summary['ability'])}")


def contest(reading: CardInput) -> Card:
    summary = reading.summary
    abilities = dict.fromkeys(ability_label(side["ability"]) for side in summary["sides"])
    title = _("Contest · %(skills)s") % {"skills": " / ".join(abilities)}
    if summary["exchange"] > 1:
        title += " · " + _("exchange %(exchange)s") % summary
    outcomes = {"tied": _("Still undecided"), "draw": _("A draw"), "nobody": _("Nobody wins")}
    if winner := summary.get("winner"):
        outcomes["won"] = _("%(name)s wins") % winner
    return Card(title, outcome=outcomes.get(reading.outcome, ""), rivals=tuple(rivals(reading)))


def challenge(reading: CardInput) -> Card:
    title = " · ".join(
        filter(None, [reading.actor, _("Mental challenge"), reading.summary["horror"]])
    )
    return attempt_card(reading, title, _outcome_labels(_("Holds steady"), _("Breaks down")))


def aid(reading: CardInput) -> Card:
    people = {"helper": reading.actor, "patient": reading.summary["patient"]["name"]}
    title = _("%(helper)s tries to calm %(patient)s") % people
    return attempt_card(reading, title, _outcome_labels(_("It works"), _("It does not work")))


def withstand(reading: CardInput) -> Card:
    title = _("%(name)s · Body, against the shock of the wound") % {"name": reading.actor}
    return attempt_card(reading, title, _outcome_labels(_("Keeps going"), _("Stunned")))


def recover(reading: CardInput) -> Card:
    title = _("%(name)s · Body, to shake off the stun") % {"name": reading.actor}
    return attempt_card(reading, title, _outcome_labels(_("Recovers"), _("Still stunned")))


def treat(reading: CardInput) -> Card:
    summary = reading.summary
    people = {"healer": reading.actor, "patient": summary["patient"]["name"]}
    title = (
        f"{_('%(healer)s treats %(patient)s') % people} · {strings.SEVERITIES[summary['severity']]}"
    )
    outcomes = {
        "success": _("Treated"),
        "automatic_success": _("Treated"),
        "failure": _("No better"),
    }
    outcomes["critical"] = _("Treated, perfectly")
    notes = [_("With an improvised kit.")] * (summary["kit"] == "improvised")
    if bleeding := summary.get("bleeding"):
        outcomes["failure"] = _("Nothing is healed")
        notes.append(_("The bleeding stops.") if bleeding == "stops" else _("It goes on bleeding."))
    card = attempt_card(reading, title, outcomes, notes)
    treated = sorted_keys(summary["treats"]) if card.tone == "good" else []
    lines = (
        wound_line(key, summary["severity"], summary["treats"][key], treated=True)
        for key in treated
    )
    return replace(
        card,
        wounded=tuple(Wounded(summary["patient"]["id"], people["patient"], line) for line in lines),
    )
