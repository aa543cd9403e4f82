"""The parts of a card that every d100 roll has."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from django.utils.translation import gettext as _

from rules.d100.plug import strings
from rules.engine import Facts
from rules.plug.display import Card, CardDice, CardInput, Die, Rival, Term, Tone

TONES: dict[str, Tone] = {
    **dict.fromkeys(("critical", "success", "automatic_success", "unhurt", "avoided"), "good"),
    **dict.fromkeys(("failure", "fumble", "automatic_failure", "not_avoided"), "bad"),
}


def ability_label(ability: Facts) -> str:
    known = (
        strings.SKILLS.get(ability["skill"]) or strings.CHARACTERISTICS[ability["characteristic"]]
    )
    return str(ability["name"] or known)


def _terms(reading: CardInput) -> Iterator[Term]:
    numbers = {**reading.summary, **(reading.detail or {})}
    ability, divisor = reading.summary["ability"], reading.summary["divisor"]
    if "base" in numbers:
        characteristic = strings.CHARACTERISTICS[ability["characteristic"]]
        label = characteristic if reading.summary["untrained"] else ability_label(ability)
        yield Term(str(numbers["base"]), str(label))
    yield from reading.modifier_terms(strings.MODIFIERS)
    if divisor > 1:
        yield Term(f"÷{divisor}", "")
    if "target" in numbers and (reading.modifiers or numbers["target"] != numbers["base"]):
        yield Term(f"= {numbers['target']}", "")


def card_dice(reading: CardInput) -> CardDice | None:
    if not (reading.detail and (check := reading.detail.get("check"))):
        return CardDice((Die(f"{reading.dice[0]['face']:02}"),)) if reading.dice else None
    target = reading.detail["target"]
    notes = (_("Success with doubles") if check["success"] else _("Failure with doubles"),)
    comparison = f"{'≤' if check['roll'] <= target else '>'} {target}"
    return CardDice((Die(f"{check['roll']:02}"),), comparison, notes * check["doubles"])


def _notes(reading: CardInput) -> Iterator[str]:
    if reading.outcome == "automatic_success":
        yield _("Trained, in a relaxed situation: automatic success.")
    elif reading.outcome == "automatic_failure":
        yield _("Untrained, in a tense situation: automatic failure.")
    elif reading.summary["anyway"]:
        yield _("The rules settle this without dice; the GM had it rolled.")
    elif reading.summary["relaxed"]:
        yield _("Relaxed situation.")


def attempt_card(
    reading: CardInput,
    title: str,
    outcomes: Mapping[str, object] | None = None,
    notes: Iterable[str] = (),
) -> Card:
    """`outcomes` overrides the usual outcome labels."""
    return Card(
        title,
        terms=tuple(_terms(reading)),
        throw=card_dice(reading),
        outcome=str({**strings.OUTCOMES, **(outcomes or {})}.get(reading.outcome, "")),
        tone=TONES.get(reading.outcome, "plain"),
        notes=(*_notes(reading), *filter(None, notes)),
    )


def rivals(reading: CardInput) -> Iterator[Rival]:
    for index, side in enumerate(reading.summary["sides"]):
        own = CardInput(reading.kind, side["actor"]["name"], tuple(side["modifiers"]), side)
        if reading.detail:
            own = replace(own, detail=reading.detail["sides"][index])
        if reading.outcome:
            check = reading.detail and {"check": reading.detail["checks"][index]}
            own = replace(
                own,
                outcome=reading.summary["outcomes"][index],
                detail=check and {**(own.detail or {}), **check},
            )
        card = attempt_card(own, "")
        yield Rival(own.actor, card.terms, card.throw, card.outcome, card.tone)
