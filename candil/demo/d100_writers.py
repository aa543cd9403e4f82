"""Shorthand for d100 actions, used by the demo's scenes."""

import json
from enum import Enum, auto

from campaign.ledger.models import Entry
from campaign.play.board import Board
from campaign.play.models import Intention
from campaign.table.models import Character
from candil.demo.writers import PostWriter, SceneWriter, key, sheet_of
from rules import dice
from rules.d100.arithmetic import Severity
from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.clock import PassTime
from rules.d100.first_aid import LIGHT_WOUNDS, Treat
from rules.d100.harm import Harm
from rules.d100.horde import SetHorde
from rules.d100.initiative import Initiative
from rules.d100.orders import HORDE, Action, Order
from rules.d100.plug.actions.orders import order_from
from rules.d100.rounds import GiveOrders
from rules.d100.sheet import Cause
from rules.d100.stage import SetPiece, encounter_of, horde_of
from rules.engine import Choice, Modifier, Text
from rules.keys import sorted_keys
from rules.plain_dice import PlainRoll

SUCCESSES = ("critical", "success", "automatic_success")


class Shot(Enum):
    UNFIRED = auto()  # the turn was lost to a wound
    MISS = auto()
    MISHAP = auto()  # a miss with doubles or a fumble, which the narration must mention
    DODGED = auto()
    TOO_LITTLE = auto()  # a hit that does not hold a horde off
    WOUND = auto()
    KILL = auto()


def last_wound(character: Character) -> str:
    return sorted_keys(sheet_of(character).wounds)[-1]


def fire_at(victim: Character, *modifiers: Modifier) -> Order:
    return Order(Action.ATTACK, key(victim), "f1", modifiers=modifiers)


class D100SceneWriter(SceneWriter):
    def order(
        self, character: Character, body: str, move: str, victim: Character | None = None
    ) -> Intention:
        """Declares for the round through the player's form. No victim means the horde."""
        aim = {"victim": key(victim) if victim else HORDE} if move.startswith("fire") else {}
        return self.plan(character, body, move=move, **aim)

    @property
    def lead(self) -> int:
        return horde_of(Board(self.gm.campaign, self.scene).table).lead

    def resolve(self, *intentions: Intention) -> "D100PostWriter":
        return D100PostWriter(self.gm, self.resolution_target(*intentions))


class D100PostWriter(PostWriter):
    def check(
        self, character: Character, skill: str, *modifiers: Modifier, secret: bool = False
    ) -> bool:
        return bool(self.group_check([character], skill, *modifiers, secret=secret))

    def group_check(
        self, group: list[Character], skill: str, *modifiers: Modifier, secret: bool = False
    ) -> list[Character]:
        """Returns the characters who succeed."""
        steps = [SkillCheck(key(c), Ability.of(sheet_of(c), skill), modifiers) for c in group]
        entries = self._roll(*steps, secret=secret)
        return [c for c, entry in zip(group, entries, strict=True) if entry.outcome in SUCCESSES]

    def shoot(self, character: Character, victim: Character, *modifiers: Modifier) -> Shot:
        [entry] = self._roll(Attack(key(character), key(victim), "f1", modifiers=modifiers))
        if entry.outcome not in SUCCESSES:
            return Shot.MISHAP if self.choices else Shot.MISS
        return Shot.KILL if victim.campaign.system.engine.is_dead(sheet_of(victim)) else Shot.WOUND

    def initiative(self, *fighters: Character) -> None:
        self._roll(Initiative(tuple(map(key, fighters))))

    def hold(self, *defenders: Character, density: int, lead: int) -> None:
        self._roll(SetHorde(tuple(map(key, defenders)), density, SetPiece.HOLD, lead))

    def round(self, npcs: dict[Character, Order] | None = None) -> dict[Character, Shot]:
        """Plays what was declared, and returns how each shot went, in the order of the turns.

        No character may be the target of two shots, since a hit is detected by its new wound.
        """
        board = Board(self.gm.campaign, self.resolution_target.scene)
        declared = Intention.objects.filter(uuid__in=self.resolution_target.intentions)
        plans = {key(i.character): i.plan for i in declared if i.character}
        orders = {actor: order_from(board.table, actor, plan) for actor, plan in plans.items()}
        orders |= {key(npc): order for npc, order in (npcs or {}).items()}
        shots = {}
        for entry in self._entries(GiveOrders(encounter_of(board.table).moment, orders)):
            if entry.kind in ("attack", "aside"):
                actor = json.loads(entry.summary)["actor"]["id"]
                shots[board.characters[actor]] = self._shot(entry, actor, orders[actor], board)
        return shots

    def _shot(self, entry: Entry, actor: str, order: Order, before: Board) -> Shot:
        if entry.kind == "aside":
            return Shot.UNFIRED
        if entry.outcome not in SUCCESSES:
            # A fumbled dodge raises a choice too, but nobody both shoots and dodges.
            mishaps = [c.about for c in self.choices if c.code in ("fumble", "bad_doubles")]
            return Shot.MISHAP if actor in mishaps else Shot.MISS
        if order.victim == HORDE:
            facts = json.loads(entry.summary)["facts"]
            if facts["killed"]:
                return Shot.KILL
            return Shot.WOUND if facts["held_off"] else Shot.TOO_LITTLE
        wounds = sheet_of(before.characters[order.victim]).wounds
        unhurt = wounds.keys() == before.table[order.victim].sheet.wounds.keys()
        return Shot.DODGED if unhurt else Shot.WOUND

    def harm(self, victim: Character, amount: str, cause: Cause, reason: str) -> None:
        self._roll(Harm(key(victim), dice.parse(amount), cause, Text(reason)))

    def treat(self, healer: Character, patient: Character, *modifiers: Modifier) -> bool:
        """First aid for the patient's latest wound."""
        wound = last_wound(patient)
        if sheet_of(patient).wounds[wound].severity is Severity.LIGHT:
            wound = LIGHT_WOUNDS
        [entry] = self._roll(Treat(key(healer), key(patient), wound, modifiers=modifiers))
        return entry.outcome in SUCCESSES

    def wait(self, group: list[Character], minutes: int, reason: str) -> None:
        """Also ends any stun."""
        self._roll(PassTime(tuple(map(key, group)), minutes, reason=Text(reason)))

    def total(self, notation: str, purpose: str) -> int:
        [entry] = self._roll(PlainRoll(dice.parse(notation), purpose=Text(purpose)))
        return int(json.loads(entry.detail)["facts"]["total"])

    def _last_wound(self, character: Character) -> str:
        return last_wound(character)

    def _option(self, choice: Choice) -> int:
        """The GM spares the living, and leaves every weapon in working order."""
        # Only the dead go unarmed.
        living = sheet_of(self.gm.campaign.characters.get(uuid=choice.about)).weapons
        preferred = ("narrated", "ordinary_wound") if living else ("narrated", "dies")
        offered = [getattr(option, "option", "") for option in choice.options]
        return next(offered.index(option) for option in preferred if option in offered)
