"""Checks logged 2d20 entries against their dice."""

from dataclasses import replace

from rules import codec
from rules.engine import Facts
from rules.replay import LoggedEntry, expect
from rules.two_d20.arithmetic import challenge
from rules.two_d20.damage import Strike
from rules.two_d20.injuries import CRITICAL_HIT
from rules.two_d20.sheet import Sheet, Weapon
from rules.two_d20.sides import SideDice


def _rerolled_faces(logged: LoggedEntry, sides: int) -> list[int]:
    first, which = logged.detail["first"], set(logged.detail["which"])
    return [logged.dice.roll(sides) if i in which else face for i, face in enumerate(first)]


def _check_test(logged: LoggedEntry) -> None:
    summary = logged.summary
    hands = [codec.decode(hand, SideDice) for hand in logged.detail["hands"]]
    if logged.kind == "again":
        expect("the dice", list(hands[logged.detail["side"]].faces), _rerolled_faces(logged, 20))
    else:
        expect(
            "the dice", [hand.faces for hand in hands], [hand.throw(logged.dice) for hand in hands]
        )
    needs = (summary["base"] or 0) + sum(modifier["value"] for modifier in logged.modifiers)
    expect("the difficulty", summary["needs"], needs)
    own, *others = (hand.score.successes for hand in hands)
    margin = own - max(0, needs + sum(others))
    won, settled = margin >= summary["loses_ties"], logged.outcome in ("success", "failure")
    outcomes = ("failure", "success") if settled else ("behind", "ahead")
    expect("the outcome", logged.outcome, outcomes[won])
    expect("the margin", summary.get("margin", abs(margin)), abs(margin))


def _blows(logged: LoggedEntry, effects: Facts, faces: list[int]) -> list[list[int]]:
    rolled = challenge(faces)
    if logged.kind == "linger":
        [resistance] = effects["resistances"].values()
        return [[max(0, rolled.total - resistance)]]
    strike = Strike("", codec.decode(effects["weapon"], Weapon), bonus=effects["bonus"])
    blows: list[list[int]] = []
    for harm, cover in zip(effects["harm"], logged.detail["covers"], strict=True):
        resistance = effects["resistances"][harm["victim"]["id"]]
        sheet = replace(Sheet(), resistance=resistance, mental_resistance=resistance)
        blows.append(strike.amounts(sheet, rolled, challenge(cover).total))
        # Spread is for the first victim alone.
        strike = replace(strike, weapon=replace(strike.weapon, spread=False))
    return blows


def _check_harm(told: Facts, harm: Facts) -> None:
    left, free, injuries = harm["before"], harm["slots"] - harm["injuries_before"], 0
    for blow in filter(None, harm["blows"]) if free > 0 else ():
        injuries += (blow >= CRITICAL_HIT) + (blow >= left)
        left = max(0, left - blow)
    expect("the Stress left", harm["after"], left)
    expect("the number of injuries", len(told["injuries"]), min(injuries, max(0, free)))


def _check_damage(logged: LoggedEntry) -> None:
    detail = logged.detail
    faces = (
        _rerolled_faces(logged, 6)
        if "which" in detail
        else [logged.dice.roll(6) for _ in detail["faces"]]
    )
    expect("the dice", detail["faces"], faces)
    expect("the number of dice", len(faces), logged.summary.get("dice", len(faces)))
    places, covers = detail.get("locations", []), detail.get("covers", [])
    expect("the hit locations", places, [logged.dice.roll(20) for _place in places])
    expect("the cover dice", covers, [[logged.dice.roll(6) for _die in cover] for cover in covers])
    if logged.effects and logged.outcome == "dealt":
        harms = logged.effects["harm"]
        expect(
            "the damage", [harm["blows"] for harm in harms], _blows(logged, logged.effects, faces)
        )
        for told, harm in zip(logged.summary["hurt"], harms, strict=True):
            _check_harm(told, harm)


def _version_1(logged: LoggedEntry) -> None:
    if logged.kind in ("test", "again"):
        _check_test(logged)
    elif logged.kind in ("damage", "damage_again", "linger"):
        _check_damage(logged)
    elif logged.kind == "death_roll":
        faces = [logged.dice.roll(6)]
        expect("the die", logged.detail["faces"], faces)
        expect("holding on", logged.outcome == "holds_on", not challenge(faces).effects)


VERSIONS = {1: _version_1}


def throwers(summary: Facts, detail: Facts) -> list[str]:
    if summary["kind"] != "test" or "hands" not in detail["facts"]:
        return []
    pairs = zip(summary["facts"]["sides"], detail["facts"]["hands"], strict=True)
    return [side["actor"]["id"] for side, hand in pairs for _face in hand["faces"]]
