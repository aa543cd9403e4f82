from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.d100.arithmetic import FACES, Check, digit_sum
from rules.d100.attempt import Ability, Attempt, chances, unable
from rules.d100.harm import Fate, hurt, severity_for
from rules.d100.mishaps import Blow, mishap
from rules.d100.sheet import UNARMED, Firearm, Sheet, Weapon
from rules.engine import Choice, Dice, Modifier, Odds, Plan, Refusal, Result, Seal, Step, Table

POINT_BLANK = 10


def damage_of(check: Check, weapon: Weapon, zero_tens: int) -> int:
    """What a hit deals. The attack's own dice decide it."""
    if isinstance(weapon, Firearm):
        return weapon.max_damage if check.doubles else min(check.roll, weapon.max_damage)
    damage = digit_sum(check.roll, zero_tens=zero_tens) + weapon.bonus
    return max(damage, check.roll) if check.doubles and weapon.bonus >= 6 else damage


@dataclass(frozen=True)
class Attack(Step[Sheet]):
    kind = "attack"

    actor: str
    victim: str
    weapon: str | None = None
    skill: str | None = None  # instead of the weapon's own: a martial art, say
    modifiers: tuple[Modifier, ...] = ()
    point_blank: bool = False
    anyway: bool = False

    def arm(self, table: Table[Sheet]) -> Weapon:
        actor = table[self.actor]
        if self.weapon is None:
            return UNARMED
        if self.weapon not in actor.sheet.weapons:
            raise Refusal("no_weapon", name=actor.name)
        return actor.sheet.weapons[self.weapon]

    def attempt(self, table: Table[Sheet]) -> Attempt:
        actor, weapon = table[self.actor], self.arm(table)
        close = self.point_blank and isinstance(weapon, Firearm)
        bonus = (Modifier(POINT_BLANK, "point_blank"),) if close else ()
        ability = Ability.of(actor.sheet, self.skill or weapon.skill)
        return Attempt(actor, ability, (*bonus, *self.modifiers), anyway=self.anyway)

    def objections(self, table: Table[Sheet]) -> Iterator[Refusal]:
        actor, weapon = table[self.actor], self.arm(table)
        yield from unable(actor)
        if weapon.dropped:
            yield Refusal("dropped", name=actor.name)
        if isinstance(weapon, Firearm):
            if weapon.jammed or weapon.broken:
                yield Refusal("broken" if weapon.broken else "jammed", weapon=weapon.name)
            if weapon.loaded < 1:
                yield Refusal("no_ammunition", weapon=weapon.name, loaded=0, needed=1)

    def plan(self, table: Table[Sheet]) -> Plan:
        if self.actor == self.victim:
            raise Refusal("own_target")
        victim, weapon = table[self.victim], self.arm(table)
        firearm = isinstance(weapon, Firearm)
        plan = self.attempt(table).plan(
            seal=Seal.UNLESS_OPEN_DICE if victim.is_player else Seal.NEVER,
            others=(victim.id,),
            summary={"victim": victim.ref, "weapon": weapon.name, "firearm": firearm},
            detail={"max_damage": weapon.max_damage}
            if isinstance(weapon, Firearm)
            else {"bonus": weapon.bonus},
            objections=self.objections(table),
        )
        return replace(plan, attempt=victim.id)

    def run(self, table: Table[Sheet], dice: Dice) -> Result[Sheet]:
        attempt, weapon = self.attempt(table), self.arm(table)
        if self.weapon and isinstance(weapon, Firearm):
            fired = replace(weapon, loaded=max(0, weapon.loaded - 1))
            table = table.with_sheet(
                self.actor, attempt.actor.sheet.with_weapon(self.weapon, fired)
            )
        if attempt.settled:
            return Result(table, attempt.settled)
        check = attempt.throw(dice)
        result = Result(table, check.outcome, detail={"check": check})
        if check.fumble or (check.doubles and not check.success):
            return replace(result, then=mishap(table, self.actor, self.weapon, self.victim, check))
        if not check.success:
            return result
        damage = damage_of(check, weapon, table.house["zero_tens"])
        if check.critical:
            options = (
                Fate(self.victim, "dies"),
                Fate(self.victim, "knocked_out"),
                Blow(self.victim, "ordinary_wound", damage, weapon.cause),
            )
            return replace(result, then=(Choice("critical", self.victim, options),))
        return hurt(result, self.victim, damage, weapon.cause)

    def odds(self, table: Table[Sheet]) -> Odds:
        attempt, weapon = self.attempt(table), self.arm(table)
        if attempt.settled:
            return Odds(attempt.chances())
        hits = [check for check in map(attempt.read, FACES) if check.success and not check.critical]
        damages = sorted(damage_of(check, weapon, table.house["zero_tens"]) for check in hits)
        victim = table[self.victim].sheet
        return Odds(attempt.chances(), chances(severity_for(victim, d) for d in damages))
