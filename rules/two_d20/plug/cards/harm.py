"""Cards for damage and dying, and the GM's figures."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rules.engine import Facts
from rules.plug.display import Card, CardDice, CardInput, Die, Figure, Term, Wounded, signed
from rules.plug.grammar import gettext as _
from rules.plug.grammar import ngettext
from rules.two_d20.arithmetic import challenge, location
from rules.two_d20.plug import strings
from rules.two_d20.plug.injury_names import injury_line


def _face_label(face: int) -> str:
    die = challenge([face])
    return _("1, Effect") if die.effects else str(die.total) if die.total else _("blank")


def _dice(faces: Iterable[int]) -> tuple[Die, ...]:
    return tuple(Die(str(face), f"= {_face_label(face)}") for face in faces)


def _throw(reading: CardInput) -> CardDice | None:
    if not (reading.detail and (faces := reading.detail.get("faces")) is not None):
        return None
    places = {
        "head": _("head"),
        "torso": _("torso"),
        "left_arm": _("left arm"),
        "right_arm": _("right arm"),
        "left_leg": _("left leg"),
        "right_leg": _("right leg"),
    }
    notes = [
        _("Cover dice: %(faces)s.") % {"faces": ", ".join(map(str, cover))}
        for cover in reading.detail.get("covers", ())
        if cover
    ]
    if spread := [places[location(face)] for face in reading.detail.get("locations", ())]:
        notes.append(_("Spreads to: %(places)s.") % {"places": ", ".join(spread)})
    if not (faces or notes):
        return None
    total = _("Dice %(total)s, Effects %(effects)s") % vars(challenge(faces))
    return CardDice(_dice(faces), total * bool(faces), tuple(notes))


def _with_damage_results(card: Card, reading: CardInput) -> Card:
    notes, wounded = [], []
    for told in reading.summary.get("hurt", ()):
        victim = told["victim"]
        how = (
            strings.STATES[told["state"]]
            if told["state"]
            else strings.CONDITIONS[told["condition"]]
        )
        notes.append(f"{victim['name']}: {how}.")
        for injury in told["injuries"]:
            wounded.append(Wounded(victim["id"], victim["name"], injury_line(**injury)))
    notes += [str(strings.LASTING[code]) for code in reading.summary.get("lasting", ())]
    return replace(card, throw=_throw(reading), notes=(*notes, *card.notes), wounded=tuple(wounded))


def damage(reading: CardInput) -> Card:
    summary = reading.summary
    title = (
        _("Mental damage to %(name)s") if summary["mental"] else _("Damage to %(name)s")
    ) % summary["victim"]
    terms = []
    if not summary["direct"]:
        dice = summary["dice"]
        terms.append(Term(str(dice), ngettext("challenge die", "challenge dice", dice)))
        terms += [Term(signed(summary["bonus"]), _("bought"))] * bool(summary["bonus"])
    if cover := summary["cover"]:
        terms.append(Term(str(cover), ngettext("cover die", "cover dice", cover)))
    parts = filter(None, [title, summary["reason"] or summary["weapon"]])
    return _with_damage_results(Card(" · ".join(parts), tuple(terms)), reading)


def damage_again(reading: CardInput) -> Card:
    faces = ", ".join(map(str, reading.summary["again"]))
    title = (
        _("%(name)s rerolls damage dice %(faces)s with Fortune")
        if faces
        else _("%(name)s lets the dice stand")
    )
    return replace(damage(reading), title=title % {"name": reading.actor, "faces": faces})


def linger(reading: CardInput) -> Card:
    notes = (_("The Persistent damage ends."),) * bool(reading.summary.get("over"))
    return _with_damage_results(
        Card(_("Persistent damage to %(name)s") % {"name": reading.actor}, notes=notes), reading
    )


def death_roll(reading: CardInput) -> Card:
    title = (
        _("%(name)s rerolls against death with Fortune")
        if reading.summary["again"]
        else _("%(name)s is dying")
    )
    faces = (reading.detail or {}).get("faces")
    return Card(
        title % {"name": reading.actor},
        throw=CardDice(_dice(faces), _("an Effect kills")) if faces else None,
        outcome=str(strings.OUTCOMES.get(reading.outcome, "")),
        tone="good" if reading.outcome == "holds_on" else "bad",
    )


def succumb(reading: CardInput) -> Card:
    return Card(_("%(name)s dies") % {"name": reading.actor})


def effect_figures(effects: Facts) -> Iterator[Figure]:
    for harm in effects.get("harm", ()):
        if "blows" in harm:
            yield Figure(_("Damage"), " + ".join(map(str, harm["blows"])))
        yield Figure(
            _("%(name)s’s Stress left") % harm["victim"], f"{harm['before']} → {harm['after']}"
        )
