"""The d100 engine's entries in words."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from django.utils.translation import gettext as _

from rules.d100.plug import words
from rules.d100.plug.wound_words import wound_line
from rules.engine import Facts
from rules.plug.display import Card, Die, Figure, Hurt, Reading, Term, Throw, Tone, signed
from rules.plug.plain import plain_card

_TONES: dict[str, Tone] = {
    **dict.fromkeys(("critical", "success", "automatic_success", "unhurt"), "good"),
    **dict.fromkeys(("failure", "fumble", "automatic_failure"), "bad"),
}


def ability_label(ability: Facts) -> str:
    known = words.SKILLS.get(ability["skill"]) or words.CHARACTERISTICS[ability["characteristic"]]
    return str(ability["name"] or known)


def _terms(reading: Reading) -> Iterator[Term]:
    numbers = {**reading.summary, **(reading.detail or {})}
    ability = reading.summary["ability"]
    if "base" in numbers:
        characteristic = words.CHARACTERISTICS[ability["characteristic"]]
        label = characteristic if reading.summary["untrained"] else ability_label(ability)
        yield Term(str(numbers["base"]), str(label))
    for modifier in reading.modifiers:
        yield Term(
            signed(modifier["value"]), str(modifier["reason"] or words.MODIFIERS[modifier["code"]])
        )
    if reading.summary["divisor"] > 1:
        yield Term(f"÷{reading.summary['divisor']}", "")
    if "target" in numbers and (reading.modifiers or numbers["target"] != numbers["base"]):
        yield Term(f"= {numbers['target']}", "")


def _throw(reading: Reading) -> Throw | None:
    if not (reading.detail and (check := reading.detail.get("check"))):
        return None
    target = reading.detail["target"]
    notes = []
    if check["doubles"]:
        good = check["success"]
        notes = [
            _("Doubles: something more goes right")
            if good
            else _("Doubles: something more goes wrong")
        ]
    comparison = f"{'≤' if check['roll'] <= target else '>'} {target}"
    return Throw((Die(f"{check['roll']:02}"),), comparison, tuple(notes))


def _attempt_notes(reading: Reading) -> Iterator[str]:
    if reading.outcome == "automatic_success":
        yield _("Trained, with time and calm: no roll is needed.")
    elif reading.outcome == "automatic_failure":
        yield _("Untrained and under tension: it cannot succeed.")
    elif reading.summary["anyway"]:
        yield _("The rules settle this without dice; the GM had it rolled.")
    elif reading.summary["relaxed"]:
        yield _("With time and calm.")


def attempt_card(reading: Reading, title: str, outcomes: Mapping[str, object]) -> Card:
    return Card(
        title,
        terms=tuple(_terms(reading)),
        throw=_throw(reading),
        outcome=str(outcomes.get(reading.outcome, "")),
        tone=_TONES.get(reading.outcome, "plain"),
        notes=tuple(_attempt_notes(reading)),
    )


def _check(reading: Reading) -> Card:
    title = f"{reading.actor} · {ability_label(reading.summary['ability'])}"
    return attempt_card(reading, title, words.OUTCOMES)


def _attack(reading: Reading) -> Card:
    summary = reading.summary
    title = (
        _("%(actor)s shoots at %(victim)s")
        if summary["firearm"]
        else _("%(actor)s attacks %(victim)s")
    )
    title %= {"actor": reading.actor, "victim": summary["victim"]["name"]}
    weapon = summary["weapon"] or _("unarmed")
    return attempt_card(reading, f"{title} · {weapon}", words.ATTACK_OUTCOMES)


def _harm(reading: Reading) -> Card:
    cause = reading.summary["reason"] or words.CAUSES[reading.summary["cause"]]
    dice = tuple(Die(str(die["face"]), f"d{die['sides']}") for die in reading.dice)
    return Card(
        f"{reading.actor} · {cause}",
        throw=Throw(dice) if dice else None,
        outcome=str(words.OUTCOMES.get(reading.outcome, "")),
        tone=_TONES.get(reading.outcome, "plain"),
    )


def _option(reading: Reading) -> Card:
    return Card(words.OPTIONS[reading.summary["option"]] % {"name": reading.actor})


def _change(change: Facts) -> str:
    match change["what"]:
        case "characteristic":
            return f"{words.CHARACTERISTICS[change['key']]} {change['before']} → {change['after']}"
        case "skill":
            sides = (change["before"], change["after"])
            known = words.SKILLS.get(change["key"])
            return " → ".join(f"{s['name'] or known} {s['value']}" if s else "—" for s in sides)
        case "state":
            return str(words.STATES[change["after"]])
    severity = words.SEVERITIES.get(change.get("severity", ""))
    return words.CHANGES[change["what"]] % {"name": change.get("name"), "severity": severity}


def _amendment(reading: Reading) -> Card:
    reason = reading.summary["reason"]
    return Card(
        _("%(name)s’s sheet changes") % {"name": reading.actor},
        notes=(
            *map(_change, reading.summary["changes"]),
            *([_("Why: %(reason)s") % {"reason": reason}] if reason else []),
        ),
    )


_CARDS: dict[str, Callable[[Reading], Card]] = {
    "check": _check,
    "attack": _attack,
    "harm": _harm,
    "fate": _option,
    "blow": _option,
    "setback": _option,
    "amendment": _amendment,
    "dice": plain_card,
}


def card(reading: Reading) -> Card:
    hurts = tuple(
        Hurt(
            w["victim"]["id"],
            w["victim"]["name"],
            wound_line(w["wound"], w["severity"], w["cause"]),
        )
        for w in reading.summary.get("wounds", ())
    )
    return replace(_CARDS[reading.kind](reading), hurts=hurts)


def effect_figures(effects: Facts) -> list[Figure]:
    figures = []
    for harm in effects.get("harm", ()):
        if "damage" in harm:
            figures.append(Figure(_("Damage"), str(harm["damage"])))
        label = _("%(name)s’s hit points") % {"name": harm["victim"]["name"]}
        figures.append(Figure(label, f"{harm['before']} → {harm['after']}".replace("-", "−")))
    return figures
