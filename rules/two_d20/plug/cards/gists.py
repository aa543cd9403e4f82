"""What each kind of 2d20 entry means for the party."""

from dataclasses import replace

from rules.plug.display import Card, CardInput
from rules.plug.gist import Gist, Party, Result, Role, attack_gist, plain_gist
from rules.two_d20.plug import strings

ROLES: dict[str, Role] = {
    "again": "reroll",
    **dict.fromkeys(("damage", "damage_again", "complication", "succumb"), "effect"),
    **dict.fromkeys(("move", "turns_end", "enlist"), "bookkeeping"),
}


def gist(reading: CardInput, card: Card, party: Party) -> Gist:
    kind, role = reading.kind, ROLES.get(reading.kind, "action")
    if kind in ("test", "again"):
        return replace(_test(reading, card, party), role=role)
    if reading.summary.get("hurt"):
        return _damage(reading, party, role)
    own = "bad" if kind in ("complication", "succumb") else card.tone
    return plain_gist(card, party.tone(own, reading.actor_id), reading.actor_id, role)


def _test(reading: CardInput, card: Card, party: Party) -> Gist:
    aim, sides = reading.summary["aim"], [side["actor"]["id"] for side in reading.summary["sides"]]
    if aim and aim["purpose"] == "attack" and reading.outcome in ("success", "failure"):
        return attack_gist(reading, party, aim["target"], hit=reading.outcome == "success")
    subject = aim["target"]["id"] if aim else sides[0]
    helped = subject if subject in party.ids else sides[0]
    opponent = sides[1] if len(sides) > 1 and sides[0] not in party.ids else ""
    return plain_gist(card, party.tone(card.tone, helped, opponent), subject)


def _damage(reading: CardInput, party: Party, role: Role) -> Gist:
    """How each victim is left."""
    results = []
    for told in reading.summary["hurt"]:
        victim, state = told["victim"], told["state"]
        how = strings.STATES[state] if state else strings.CONDITIONS[told["condition"]]
        is_harmed = state or told["condition"] != "fresh"
        tone = party.tone("bad", victim["id"]) if is_harmed else "plain"
        results.append(Result(str(how), tone, victim))
    subject = reading.summary["hurt"][0]["victim"]["id"]
    return Gist("", results[0].tone, tuple(results), role, subject)
