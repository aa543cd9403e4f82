"""The purpose of a test whose success has a set effect: an attack, or some kind of care."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from rules.engine import Facts, Modifier, Refusal, Result, Table
from rules.two_d20 import pools
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.sheet import UNARMED, Distance, Sheet, Weapon
from rules.two_d20.stage import encounter_with

CARE_DIFFICULTY = 2
AIM_SPENDS = ("damage", "treat")


class Purpose(StrEnum):
    ATTACK = "attack"
    TREAT = "treat"
    STABILISE = "stabilise"
    QUENCH = "quench"  # stop Persistent damage


@dataclass(frozen=True)
class Aim:
    purpose: Purpose
    target: str
    weapon: str | None = None
    distance: Distance | None = None  # the GM's, in place of what the zones say
    others: tuple[str, ...] = ()
    cover: int = 0
    reroll_damage: str = ""
    injury: str = ""

    def weapon_used(self, table: Table[Sheet], actor: str) -> Weapon:
        weapons = table[actor].sheet.weapons
        if self.weapon and self.weapon not in weapons:
            raise Refusal("no_weapon", name=table[actor].name)
        return weapons[self.weapon] if self.weapon else UNARMED

    def _distance(self, table: Table[Sheet], actor: str) -> Distance:
        if self.distance is not None:
            return self.distance
        encounter = encounter_with(table, actor, self.target)
        return (
            encounter.distance(actor, self.target)
            if encounter
            else self.weapon_used(table, actor).range
        )

    def difficulty(self, table: Table[Sheet], actor: str) -> int:
        """The base difficulty. Raises `Refusal` if the aim is impossible."""
        target = table[self.target]
        sheet, others = target.sheet, [table[other].id for other in self.others]
        senseless = {
            "past_harm": sheet.ending,
            "own_target": self.purpose is Purpose.ATTACK and actor in (self.target, *others),
            "no_injury": self.purpose is Purpose.TREAT and self.injury not in sheet.untreated,
            "not_dying": self.purpose is Purpose.STABILISE and not sheet.dying,
            "nothing_lingers": self.purpose is Purpose.QUENCH and not sheet.lingering,
        }
        if code := next((code for code in senseless if senseless[code]), None):
            raise Refusal(code, name=target.name)
        if self.purpose is Purpose.QUENCH and sheet.lingering:
            return sheet.lingering.difficulty
        return 1 if self.purpose is Purpose.ATTACK else CARE_DIFFICULTY

    def modifiers(self, table: Table[Sheet], actor: str) -> Iterator[Modifier]:
        if (
            self.purpose is not Purpose.ATTACK
            or (weapon := self.weapon_used(table, actor)).range is Distance.REACH
        ):
            return
        distance = self._distance(table, actor)
        yield Modifier(abs(distance - weapon.range), "range")
        encounter = encounter_with(table, actor)
        near = [table[other] for other in encounter.within_reach(actor)] if encounter else []
        able = [other for other in near if not (other.sheet.state or other.retired)]
        foes = [other for other in able if other.is_player != table[actor].is_player]
        yield Modifier(2 * bool(foes or self.distance is Distance.REACH), "engaged")

    def objections(self, table: Table[Sheet], actor: str) -> Iterator[Refusal]:
        name = table[actor].name
        if self.purpose is not Purpose.ATTACK:
            both = encounter_with(table, actor, self.target)
            if both and both.distance(actor, self.target) > Distance.CLOSE:
                yield Refusal("care_from_afar", name=name, patient=table[self.target].name)
            return
        weapon = self.weapon_used(table, actor)
        if weapon.range is Distance.REACH and self._distance(table, actor) is not Distance.REACH:
            yield Refusal("out_of_reach", name=name)
        if weapon.ammunition == 0:
            yield Refusal("no_ammunition", name=name, weapon=weapon.name)
        encounter = encounter_with(table, self.target)
        if (
            weapon.burst
            and encounter
            and not set(self.others) <= set(encounter.within_reach(self.target))
        ):
            yield Refusal("burst_reach", name=name)

    def facts(self, table: Table[Sheet], actor: str) -> Facts:
        facts = {"purpose": self.purpose, "target": table[self.target].ref}
        if self.purpose is not Purpose.ATTACK:
            return facts
        return facts | {
            "weapon": self.weapon_used(table, actor).name,
            "distance": self._distance(table, actor),
        }

    def spend_ammunition(self, table: Table[Sheet], actor: str) -> Table[Sheet]:
        if not self.weapon:
            return table
        return table.with_sheet(actor, table[actor].sheet.after_firing(self.weapon, 1))

    def strike(self, table: Table[Sheet], actor: str, bonus: int = 0) -> Strike:
        weapon = table[actor].sheet.weapons.get(self.weapon or "", UNARMED)
        return Strike(
            self.target,
            weapon,
            actor,
            self.weapon,
            bonus,
            self.others,
            self.cover,
            self.reroll_damage,
        )

    def further_injuries(self, table: Table[Sheet]) -> list[str]:
        """Other injuries of the same kind, which Momentum can treat along with the first."""
        untreated = table[self.target].sheet.untreated
        first = untreated.get(self.injury)
        return [
            k
            for k, i in untreated.items()
            if first and k != self.injury and i.mental == first.mental
        ]

    def usable_amount(self, table: Table[Sheet], spend: str, wanted: int) -> int:
        """How many of `wanted` would have any effect.

        The target may be lost while a roll is held.
        """
        if table[self.target].sheet.ending:
            return 0
        if spend == "treat":
            return min(wanted, len(self.further_injuries(table)))
        return wanted if self.purpose is Purpose.ATTACK else 0

    def apply_success(self, result: Result[Sheet], actor: str, bought: Facts) -> Result[Sheet]:
        """Applies a success. `bought` counts what Momentum was spent on after the dice."""
        table, sheet = result.table, result.table[self.target].sheet
        if self.purpose is Purpose.ATTACK:
            return replace(
                result,
                then=(*result.then, Damage(self.strike(table, actor, bought.get("damage", 0)))),
            )
        if sheet.ending:
            return result
        if self.purpose is Purpose.STABILISE:
            sheet = replace(sheet, stable=sheet.defeated)
        elif self.purpose is Purpose.QUENCH:
            sheet = replace(sheet, lingering=None)
        elif self.injury in sheet.untreated:
            for key in (self.injury, *self.further_injuries(table)[: bought.get("treat", 0)]):
                injury = replace(sheet.injuries[key], treated=True)
                sheet = sheet.with_injury(key, injury)
                result = pools.add_fact(result, "treated", injury.facts(key))
        return replace(result, table=table.with_sheet(self.target, sheet))
