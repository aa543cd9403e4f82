from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.d100.arithmetic import FACES, Check, digit_sum
from rules.d100.attempt import Ability, Attempt, chances
from rules.d100.defence import Guard, Hit, against_defending, land
from rules.d100.harm import severity_for
from rules.d100.horde import HEAD_SHOT, holds_off, strike_horde
from rules.d100.mishaps import mishap
from rules.d100.orders import HORDE, Mode
from rules.d100.readying import Aside, against_acting, against_firing, spend, weapon_of
from rules.d100.sheet import UNARMED, Firearm, Sheet, Weapon
from rules.d100.stage import encounter_with, horde_of, with_turn
from rules.engine import (
    Choice,
    Dice,
    EntryType,
    Modifier,
    Odds,
    Plan,
    Refusal,
    Result,
    Seal,
    Step,
    Table,
)

POINT_BLANK = 10


def damage_of(check: Check, weapon: Weapon, zero_tens: int) -> int:
    """What a hit deals. The attack's own dice decide it."""
    if isinstance(weapon, Firearm):
        return weapon.max_damage if check.doubles else min(check.roll, weapon.max_damage)
    if check.doubles and weapon.bonus >= 6:
        return check.roll
    return digit_sum(check.roll, zero_tens=zero_tens) + weapon.bonus


@dataclass(frozen=True)
class Attack(Step[Sheet]):
    """One blow, shot or burst. Each of several shots leads to the next."""

    kind = "attack"

    actor: str
    victim: str
    weapon: str | None = None
    skill: str | None = None  # instead of the weapon's own: a martial art, say
    modifiers: tuple[Modifier, ...] = ()
    point_blank: bool = False
    anyway: bool = False
    mode: Mode = Mode.SINGLE
    shots: int = 1
    others: tuple[str, ...] = ()  # shots go round them in turn; automatic fire may hit them too
    cover: int = 0
    head: bool = False
    guard: Guard | None = None
    shot: int = 1
    doubles: bool = True

    @property
    def stands_alone(self) -> bool:  # type: ignore[override]
        return self.shot > 1

    @property
    def aimed_at(self) -> str:
        victims = (self.victim, *self.others)
        return victims[(self.shot - 1) % len(victims)]

    @property
    def in_danger(self) -> tuple[str, ...]:
        if self.aimed_at == HORDE:
            return ()
        beside = [other for other in self.others if other != HORDE] if self.mode.thirds else []
        return (self.aimed_at, *beside)

    def arm(self, table: Table[Sheet]) -> Weapon:
        return weapon_of(table, self.actor, self.weapon) if self.weapon else UNARMED

    def rounds(self, table: Table[Sheet]) -> int:
        weapon = self.arm(table)
        return self.mode.rounds(weapon.capacity) if isinstance(weapon, Firearm) else 0

    def attempt(self, table: Table[Sheet]) -> Attempt:
        actor, weapon = table[self.actor], self.arm(table)
        gun, horde = isinstance(weapon, Firearm), self.aimed_at == HORDE
        automatic = (
            Modifier(self.mode.bonus, self.mode),
            Modifier(POINT_BLANK * (self.point_blank and gun), "point_blank"),
            Modifier(-self.cover * gun, "cover"),
            Modifier(horde_of(table).bonus if horde else 0, "zombies"),
            Modifier(HEAD_SHOT * (self.head and horde), "head"),
        )
        modifiers = (*(modifier for modifier in automatic if modifier.value), *self.modifiers)
        ability = Ability.of(actor.sheet, self.skill or weapon.skill)
        return Attempt(
            actor, ability, modifiers, self.shots, anyway=self.anyway, doubles=self.doubles
        )

    def objections(self, table: Table[Sheet]) -> Iterator[Refusal]:
        actor, weapon = table[self.actor], self.arm(table)
        facts = {"name": actor.name, "weapon": weapon.name}
        yield from (
            o for o in against_acting(table, actor.id) if self.shot == 1 or o.code != "acted"
        )
        to_fire = self.rounds(table) * (self.shots - self.shot + 1)
        yield from against_firing(table, actor.id, weapon, to_fire)
        if isinstance(weapon, Firearm):
            if self.shots > weapon.rate:
                yield Refusal("too_many_shots", rate=weapon.rate, **facts)
            if not (
                weapon.automatic if self.mode.thirds else weapon.burst or self.mode is Mode.SINGLE
            ):
                yield Refusal("no_such_mode", **facts)
        elif self.aimed_at == HORDE and horde_of(table).lead:
            yield Refusal("out_of_reach", **facts)
        if self.guard and self.shot == 1 and self.victim != HORDE:
            yield from against_defending(table, self.victim, self.actor)

    def seal(self, table: Table[Sheet]) -> Seal:
        hurts_player = any(table[victim].is_player for victim in self.in_danger)
        return Seal.UNLESS_OPEN_DICE if hurts_player else Seal.NEVER

    def plan(self, table: Table[Sheet]) -> Plan:
        weapon, victim = self.arm(table), self.aimed_at
        gun = isinstance(weapon, Firearm)
        if self.actor in (self.victim, *self.others):
            raise Refusal("own_target")
        if self.shots > 1 and (not gun or self.mode is not Mode.SINGLE):
            raise Refusal("modes_combined" if gun else "one_blow")
        if not gun and self.mode is not Mode.SINGLE:
            raise Refusal("one_blow")
        if len(self.others) >= self.shots and not self.mode.thirds:
            raise Refusal("too_many_targets", name=table[self.actor].name)
        plan = self.attempt(table).plan(
            seal=self.seal(table),
            others=self.in_danger,
            summary={
                "victim": None if victim == HORDE else table[victim].ref,
                "beside": [table[other].ref for other in self.in_danger[1:]],
                "weapon": weapon.name,
                "firearm": gun,
                "mode": self.mode,
                "shot": self.shot,
                "rounds": self.rounds(table),
                "head": self.head and victim == HORDE,
            },
            detail={"max_damage": weapon.max_damage}
            if isinstance(weapon, Firearm)
            else {"bonus": weapon.bonus},
            objections=self.objections(table),
        )
        # An encounter allows one attack a round, so there another attack is not a second try.
        repeatable = self.shot == 1 and not encounter_with(table, self.actor)
        return replace(plan, attempt=victim if repeatable else "")

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        attempt, weapon = self.attempt(table), self.arm(table)
        table = spend(table, self.actor, self.weapon, self.rounds(table))
        table = with_turn(table, self.actor, done=True, attacked=True, active=True)
        rest: tuple[Attack, ...] = ()
        if self.shot < self.shots:
            rest = (replace(self, shot=self.shot + 1),)
        if attempt.settled:
            return Result(table, attempt.settled, then=rest)
        check = attempt.throw(dice)
        result = Result(table, check.outcome, detail={"check": check})
        if check.success:
            result = self._hit(result, check, weapon)
            if self.guard and self.aimed_at == self.victim:
                rest = tuple(replace(shot, guard=self.guard.again()) for shot in rest)
        elif check.fumble or check.doubles:
            result = replace(
                result, then=mishap(table, self.actor, self.weapon, self.aimed_at, check)
            )
        return result if check.fumble else replace(result, then=(*result.then, *rest))

    def _hit(self, result: Result[Sheet], check: Check, weapon: Weapon) -> Result[Sheet]:
        table = result.table
        damage = damage_of(check, weapon, table.house["zero_tens"])
        if self.aimed_at == HORDE:
            return strike_horde(result, self.actor, check, damage, weapon, head=self.head)
        hit = Hit(self.actor, self.aimed_at, check.roll, damage, weapon.cause, self.seal(table))
        guard = self.guard if self.aimed_at == self.victim else None
        if not self.mode.thirds:
            return land(result, hit, guard)
        # However many it hits, an 01 is a perfect shot only once.
        again = replace(hit, roll=max(2, hit.roll))
        spreads = [(hit, *[again] * extra) for extra in range(self.mode.thirds + 1)]
        beside = [replace(again, victim=other) for other in self.in_danger[1:]]
        spreads += [(hit, *beside[: count + 1]) for count in range(len(beside))]
        options = tuple(Spray(hits, guard) for hits in spreads)
        return replace(result, then=(Choice("spray", self.actor, options),))

    def odds(self, table: Table[Sheet]) -> Odds:
        attempt, weapon = self.attempt(table), self.arm(table)
        if attempt.settled:
            return Odds(attempt.chances())
        hits = [check for check in map(attempt.read, FACES) if check.success]
        damages = {check: damage_of(check, weapon, table.house["zero_tens"]) for check in hits}
        if self.aimed_at == HORDE:
            held = ("held_off" for c in hits if holds_off(c, damages[c], weapon, head=self.head))
            return Odds(attempt.chances() | chances(held))
        victim = table[self.aimed_at].sheet
        wounding = sorted(damage for check, damage in damages.items() if not check.critical)
        return Odds(attempt.chances(), chances(severity_for(victim, damage) for damage in wounding))

    def instead(self, objection: Refusal) -> Step[Sheet] | None:
        return Aside(self.actor, objection.code) if self.shot == 1 else None


@dataclass(frozen=True)
class Spray(Step[Sheet]):
    """The GM's word on whom automatic fire hits, and how often."""

    kind = "spray"

    hits: tuple[Hit, ...]
    guard: Guard | None = None

    def plan(self, table: Table[Sheet]) -> Plan:
        victims = tuple(hit.victim for hit in self.hits)
        summary = {"hit": [table[victim].ref for victim in victims]}
        return Plan(EntryType.CHOICE, actor=self.hits[0].attacker, others=victims, summary=summary)

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        result, guard = Result(table, "sprayed"), self.guard
        for hit in self.hits:
            result = land(result, hit, guard if hit.victim == self.hits[0].victim else None)
            guard = guard and guard.again()
        return result
