"""Cards for attacks, defences and encounters."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rules.d100.plug import strings
from rules.d100.plug.cards.attempts import attempt_card, card_dice, rivals
from rules.d100.plug.tracker import density_note, gauges
from rules.engine import Facts
from rules.plug.display import Card, CardInput, Term, names, names_in_sentence
from rules.plug.grammar import gettext as _
from rules.plug.grammar import ngettext


def undefended(reading: CardInput) -> tuple[str, ...]:
    code = reading.summary.get("undefended")
    return (_("No defence: %(rule)s.") % {"rule": strings.RULES[code]},) if code else ()


def _attack_notes(summary: Facts) -> Iterator[str]:
    if summary.get("instead_of"):
        yield _("It was meant for %(name)s, who was down or gone.") % summary["instead_of"]
    if summary.get("defence_denied"):
        yield _("No defence: the GM overruled the declared one.")
    if summary["mode"] != "single":
        yield (
            ngettext("%(rounds)s round fired.", "%(rounds)s rounds fired.", summary["rounds"])
            % summary
        )
    if summary.get("killed"):
        yield _("One zombie is killed, and the horde is held off.")
    elif "held_off" in summary:
        yield (
            _("The horde is held off.")
            if summary["held_off"]
            else _("Not enough to hold the horde off.")
        )


def attack(reading: CardInput) -> Card:
    summary = reading.summary
    title = (
        _("%(actor)s shoots at %(victim)s")
        if summary["firearm"]
        else _("%(actor)s attacks %(victim)s")
    )
    victim = summary["victim"]["name"] if summary["victim"] else _("the horde")
    parts = [title % {"actor": reading.actor, "victim": victim}, summary["weapon"] or _("unarmed")]
    if summary["divisor"] > 1:
        parts.append(_("shot %(shot)s of %(divisor)s") % summary)
    notes = (*_attack_notes(summary), *undefended(reading))
    return attempt_card(reading, " · ".join(parts), strings.ATTACK_OUTCOMES, notes)


def spray(reading: CardInput) -> Card:
    hits = Counter(victim["name"] for victim in reading.summary["hit"])
    victims = ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in hits.items())
    return Card(_("It hits %(victims)s") % {"victims": victims}, notes=undefended(reading))


def defence(reading: CardInput) -> Card:
    dodges = reading.summary["ability"]["skill"] == "dodge"
    title = (_("%(name)s dodges") if dodges else _("%(name)s blocks")) % {"name": reading.actor}
    outcomes = {
        "avoided": _("Unhurt"),
        "halved": _("Takes half damage"),
        "not_avoided": _("Takes full damage"),
    }
    return attempt_card(reading, title, outcomes)


def horde_attack(reading: CardInput) -> Card:
    summary = reading.summary
    missed = reading.outcome in ("failure", "fumble")
    return Card(
        _("The horde attacks %(name)s") % summary["victim"],
        terms=(Term(str(summary["target"]), str(strings.DENSITIES[summary["density"]])),),
        throw=card_dice(reading),
        outcome=str(strings.ATTACK_OUTCOMES.get("failure" if missed else reading.outcome, "")),
        notes=undefended(reading),
    )


def finish_off(reading: CardInput) -> Card:
    if reading.outcome == "none_down":
        return Card(_("%(name)s finds no fallen zombie to finish off") % {"name": reading.actor})
    return Card(_("%(name)s finishes off a fallen zombie") % {"name": reading.actor})


def aside(reading: CardInput) -> Card:
    reason, name = reading.summary["reason"], {"name": reading.actor}
    chosen = {
        "other": _("%(name)s does something else"),
        "holds": _("%(name)s holds back"),
        "defend": _("%(name)s stays on the defensive"),
        "wait": _("%(name)s does nothing"),
    }
    if reason in chosen:
        return Card(chosen[reason] % name)
    return Card(
        _("%(name)s loses the turn: %(rule)s") % (name | {"rule": str(strings.RULES[reason])})
    )


def fallback(reading: CardInput) -> Card:
    if reading.summary["fallback"] == "hold":
        return Card(_("For the rest of the round, anyone whose target is down holds back"))
    return Card(_("For the rest of the round, anyone whose target is down attacks another foe"))


def ready(reading: CardInput) -> Card:
    titles = {
        "reload": _("%(name)s reloads %(weapon)s"),
        "unjam": _("%(name)s clears the jam in %(weapon)s"),
        "pick_up": _("%(name)s picks up %(weapon)s"),
    }
    return Card(titles[reading.summary["action"]] % {"name": reading.actor, **reading.summary})


def _listed(label: str, refs: list[Facts] | None) -> tuple[str, ...]:
    return (label % {"names": names(refs)},) if refs else ()


def initiative(reading: CardInput) -> Card:
    summary = reading.summary
    roll_offs = (reading.detail or {}).get("roll_offs", ())
    throws = ", ".join(f"{each['actor']['name']} {each['roll']:02}" for each in roll_offs)
    notes = (
        *([_("Tie broken, highest first: %(throws)s") % {"throws": throws}] if throws else []),
        *_listed(_("Taken by surprise: %(names)s"), summary["surprised"]),
        *_listed(_("Order: %(names)s"), summary.get("order")),
    )
    title = _("Initiative, for those who join") if summary["joining"] else _("Initiative")
    return Card(title, notes=notes, rivals=tuple(rivals(reading)))


def reorder(reading: CardInput) -> Card:
    summary = reading.summary
    notes = (
        *_listed(_("Order: %(names)s"), summary["order"]),
        *_listed(_("Out of the fight: %(names)s"), summary["gone"]),
        *filter(None, [summary["reason"]]),
    )
    return Card(_("The GM changes the turn order"), notes=notes)


def _progress(standing: Facts | None) -> tuple[str, ...]:
    return tuple(f"{gauge.label}: {gauge.text}" for gauge in gauges(standing)) if standing else ()


def horde_comes(reading: CardInput) -> Card:
    standing = reading.summary["horde"]
    notes = (density_note(standing["density"]), *_progress(standing))
    return Card(str(strings.PIECES[standing["piece"]]), notes=notes)


def proceed(reading: CardInput) -> Card:
    return Card(_("Orders for %(names)s") % {"names": names_in_sentence(reading.summary["for"])})


def round_begins(reading: CardInput) -> Card:
    notes = _listed(_("On the defensive: %(names)s"), reading.summary["defending"])
    return Card(_("Round %(round)s") % reading.summary, notes=notes)


def time_notes(reading: CardInput) -> tuple[str, ...]:
    labels = {
        "stun_ended": _("No longer stunned: %(names)s"),
        "treatable": _("Can be treated again: %(names)s"),
        "weakened": _("Weakens from loss of blood: %(names)s"),
        "bled_out": _("Collapses from loss of blood: %(names)s"),
    }
    return tuple(note for key in labels for note in _listed(labels[key], reading.summary.get(key)))


def round_ends(reading: CardInput) -> Card:
    card = Card(_("Round %(round)s ends") % reading.summary)
    return replace(card, notes=(*_progress(reading.summary.get("horde")), *time_notes(reading)))


def encounter_ends(reading: CardInput) -> Card:
    return Card(_("The encounter is over"))
