"""What each kind of d100 entry means for the party."""

from dataclasses import replace

from rules.d100.plug.cards.combat import time_notes
from rules.plug.display import Card, CardInput, Tone
from rules.plug.gist import Gist, Party, Result, Role, attack_gist, plain_gist

EFFECTS = ("defence", "undefended", "spray", "harm", "blow", "fate", "withstand", "setback")
EFFECTS_ON_MINDS = ("break", "calm")
BOOKKEEPING = ("round_begins", "round_ends", "proceed", "fallback", "reorder")
ROLES: dict[str, Role] = {
    **dict.fromkeys((*EFFECTS, *EFFECTS_ON_MINDS, "yield"), "effect"),
    **dict.fromkeys(BOOKKEEPING, "bookkeeping"),
}
MISHAPS = ("panic", "paralysis", "frenzy", "late", "dropped", "jammed", "broken")
FALLS = ("dies", "clings", "knocked_out")
OPTION_TONES: dict[str, Tone] = {**dict.fromkeys((*MISHAPS, *FALLS), "bad"), "calm": "good"}


def gist(reading: CardInput, card: Card, party: Party) -> Gist:
    kind, summary, actor = reading.kind, reading.summary, reading.actor_id
    if kind in ("attack", "horde_attack") and summary["victim"] and card.outcome:
        return _attack(reading, card, party)
    if card.rivals:
        return _between_sides(reading, card, party)
    own = OPTION_TONES.get(summary.get("option", ""), card.tone)
    concerned = summary["patient"]["id"] if kind in ("treat", "aid") else actor
    tone = party.tone(own, concerned if concerned in party.ids else actor)
    found = plain_gist(card, tone, concerned, ROLES.get(kind, "action"))
    if kind == "defence" and reading.outcome == "avoided":
        return replace(found, role="block", results=(Result(card.title, tone),))
    if kind == "check" and card.throw and reading.outcome in ("success", "failure"):
        doubles = tuple(Result(note, tone) for note in card.throw.notes)
        return replace(found, results=doubles or found.results)
    if kind == "round_ends" and (summary.get("weakened") or summary.get("bled_out")):
        return replace(found, role="action", results=tuple(map(Result, time_notes(reading))))
    return found


def _attack(reading: CardInput, card: Card, party: Party) -> Gist:
    victim, outcome = reading.summary["victim"], reading.outcome
    hit = outcome in ("success", "critical", "automatic_success")
    found = attack_gist(reading, party, victim, hit=hit, critical=outcome == "critical")
    if outcome == "fumble" and reading.kind == "attack":
        return replace(found, outcome=card.outcome, results=(Result(card.outcome, found.tone),))
    return found


def _between_sides(reading: CardInput, card: Card, party: Party) -> Gist:
    sides = [side["actor"]["id"] for side in reading.summary["sides"]]
    tone: Tone = "plain"
    if (winner := reading.summary.get("winner")) and party.ids.intersection(sides):
        tone = "bad" if winner["id"] not in party.ids else "good"
        tone = "plain" if party.ids.issuperset(sides) else tone
    tones = (party.tone(each.tone, side) for each, side in zip(card.rivals, sides, strict=True))
    found = replace(plain_gist(card, tone, ""), rival_tones=tuple(tones))
    # The last note of an initiative is the order.
    return replace(found, results=found.results[-1:])
