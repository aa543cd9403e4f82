"""Who may act, and what an action uses up in an encounter."""

from dataclasses import replace

from rules.engine import Actor, Refusal, Result, Table
from rules.two_d20 import pools
from rules.two_d20.sheet import Sheet
from rules.two_d20.stage import encounter_with, turn_of, with_turn


def unable_to_act(actor: Actor[Sheet]) -> list[Refusal]:
    return [Refusal(actor.sheet.state, name=actor.name)] if actor.sheet.state else []


def loses_turn(table: Table[Sheet], actor: str) -> bool:
    return table[actor].sheet.stunned and "stun" not in turn_of(table, actor).spared


def has_played(table: Table[Sheet], actor: str) -> bool:
    turn = turn_of(table, actor)
    return bool(turn.ended or turn.standard or table[actor].sheet.state or loses_turn(table, actor))


def players_to_act(table: Table[Sheet], npc: str) -> bool:
    encounter = encounter_with(table, npc)
    if encounter is None or table[npc].is_player or encounter.turn(npc).early:
        return False
    return any(
        table[a].is_player and not (table[a].retired or has_played(table, a))
        for a in encounter.order
    )


def kind_of_action(*, minor: bool) -> str:
    return "minor" if minor else "standard"


def action_objections(
    table: Table[Sheet], actor: str, *, extra: str, early: bool, minor: bool = False
) -> list[Refusal]:
    """Objections to an action. `extra` is how an extra one is paid: `fortune`, `momentum` or ""."""
    turn = turn_of(table, actor)
    if kind_of_action(minor=minor) in turn.owed:
        return []
    broken = {
        "stunned": loses_turn(table, actor) and not extra,
        "moved" if minor else "acted": (turn.minor if minor else turn.standard) and not extra,
        "turn_over": turn.ended,
        "bought_action": extra == "momentum" and turn.bought and not minor,
        "players_first": players_to_act(table, actor) and not early,
    }
    return [Refusal(rule, name=table[actor].name) for rule in broken if broken[rule]]


def take_action(
    result: Result[Sheet], actor: str, *, extra: str, early: bool, threat: bool, minor: bool = False
) -> Result[Sheet]:
    """Pays for an action and marks it as used.

    One that replaces a voided action is paid for as usual, and does not use this round's turn.
    """
    found, kind = turn_of(result.table, actor), kind_of_action(minor=minor)
    if early and players_to_act(result.table, actor):
        result = pools.pay(result, actor, "early")
        result = replace(result, table=with_turn(result.table, actor, early=True))
    if extra == "fortune":
        result = pools.spend_fortune(result, actor, "extra_action")
    elif extra:
        result = pools.pay(result, actor, "minor" if minor else "action", threat=threat)
    table, turn = result.table, turn_of(result.table, actor)
    if kind in found.owed:
        owed = list(found.owed)
        owed.remove(kind)
        return replace(result, table=with_turn(table, actor, early=found.early, owed=tuple(owed)))
    taken = turn.minor if minor else turn.standard
    # An extra action that is taken first leaves the turn's own still to come.
    taken += bool(taken or not extra or loses_turn(table, actor))
    if minor:
        return replace(result, table=with_turn(table, actor, minor=taken))
    bought = turn.bought or extra == "momentum"
    return replace(result, table=with_turn(table, actor, standard=taken, bought=bought))


def delay_effect(table: Table[Sheet], victim: str, effect: str) -> Table[Sheet]:
    """Delays a new effect to the victim's next turn, if this one is played but not yet ended."""
    encounter, turn = encounter_with(table, victim), turn_of(table, victim)
    if encounter is None or turn.ended:
        return table
    npcs = [encounter.turn(a) for a in encounter.order if not table[a].is_player]
    players_done = table[victim].is_player and any(t.standard and not t.early for t in npcs)
    return (
        with_turn(table, victim, spared=(*turn.spared, effect))
        if turn.standard or players_done
        else table
    )


def apply_stun_to_turn(table: Table[Sheet], victim: str) -> Table[Sheet]:
    """Updates the turn for a stun. Stuns never stack, but one after a lost turn costs the next."""
    lost, table = loses_turn(table, victim), delay_effect(table, victim, "stun")
    if lost and not loses_turn(table, victim):
        turn = turn_of(table, victim)
        return with_turn(table, victim, standard=turn.standard or 1, minor=turn.minor or 1)
    return table
