"""The actions of the table, in the few words that a scene needs."""

import json
from enum import Enum, auto
from typing import Any

from django.http import QueryDict

from campaign.ledger.models import Entry
from campaign.play import agenda
from campaign.play.actions import posting, resolving
from campaign.play.board import Board
from campaign.play.models import Intention
from campaign.table.models import Character, Member
from campaign.threads import actions as threads
from campaign.threads.models import Voice
from rules import dice
from rules.d100.arithmetic import Severity
from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.clock import PassTime
from rules.d100.first_aid import LIGHT_WOUNDS, Treat
from rules.d100.harm import Harm
from rules.d100.horde import HordeComes
from rules.d100.initiative import Initiative
from rules.d100.orders import HORDE, Action, Order
from rules.d100.plug.actions.rounds import order_from
from rules.d100.rounds import Proceed
from rules.d100.sheet import Cause
from rules.d100.stage import SetPiece, encounter_of, horde_of
from rules.engine import Choice, Modifier, Step, Text
from rules.keys import in_order
from rules.plain import PlainRoll

SUCCESSES = ("critical", "success", "automatic_success")


class Shot(Enum):
    UNFIRED = auto()  # the turn was lost to a wound
    MISS = auto()
    MISHAP = auto()  # a miss with doubles or a fumble, of which the narration must tell
    DODGED = auto()
    TOO_LITTLE = auto()  # a hit that does not hold a horde off
    WOUND = auto()
    KILL = auto()


def because(value: int, reason: str) -> Modifier:
    return Modifier(value, reason=Text(reason))


def sheet_of(character: Character) -> Any:
    character.sheet.refresh_from_db()
    return character.sheet.state


def last_wound(character: Character) -> str:
    return in_order(sheet_of(character).wounds)[-1]


def _key(character: Character) -> str:
    return str(character.uuid)


def fire_at(victim: Character, *modifiers: Modifier) -> Order:
    return Order(Action.ATTACK, _key(victim), "f1", modifiers=modifiers)


class Stage:
    """One scene being written."""

    def __init__(self, gm: Member, title: str, opening: str) -> None:
        self.gm = gm
        self.scene = threads.open_scene(gm, title, opening)

    def narrate(self, body: str) -> None:
        posting.publish(self.gm, self.scene, body, Voice.NARRATOR)

    def aside(self, member: Member, body: str) -> None:
        posting.publish(member, self.scene, body, Voice.OOC)

    def say(self, character: Character, body: str) -> None:
        posting.publish(character.player or self.gm, self.scene, body, character)

    def declare(
        self,
        character: Character,
        body: str,
        tries: str,
        skill: str = "",
        target: Character | None = None,
    ) -> Intention:
        declaration = posting.Declaration(tries, skill, target)
        author = character.player or self.gm
        return posting.publish(author, self.scene, body, character, declaration).intention

    def order(
        self, character: Character, body: str, move: str, victim: Character | None = None
    ) -> Intention:
        """A declaration for the round, through the player's own form. No victim is the horde."""
        data = QueryDict(mutable=True)
        data["plan-move"] = move
        if move.startswith("fire"):
            data["plan-victim"] = _key(victim) if victim else HORDE
        table = Board(self.gm.campaign, self.scene).table
        form = self.gm.campaign.system.declaration(table, _key(character), data, {})
        if not (form and form.is_valid()) or form.objections():
            raise ValueError(f"{character} cannot declare {move}")
        declaration = posting.Declaration(form.wording(), plan=form.plan())
        author = character.player or self.gm
        return posting.publish(author, self.scene, body, character, declaration).intention

    @property
    def lead(self) -> int:
        return horde_of(Board(self.gm.campaign, self.scene).table).lead

    def clarify(self, intention: Intention, question: str, answer: str) -> None:
        resolving.send_back(self.gm, intention, intention.version, question)
        posting.answer(intention.post.author, intention, answer)

    def resolve(self, *intentions: Intention) -> "Ruling":
        """With no intention, the GM rolls unprompted."""
        matter = resolving.Matter.of(*intentions) if intentions else resolving.Matter(self.scene)
        return Ruling(self.gm, matter)


class Ruling:
    """One post of the GM's: its rolls, each of which says how it went, and then its narration."""

    def __init__(self, gm: Member, matter: resolving.Matter) -> None:
        self.gm, self.matter = gm, matter
        self.choices: list[Choice] = []  # those that the last roll raised

    def check(
        self, character: Character, skill: str, *modifiers: Modifier, secret: bool = False
    ) -> bool:
        return bool(self.group_check([character], skill, *modifiers, secret=secret))

    def group_check(
        self, group: list[Character], skill: str, *modifiers: Modifier, secret: bool = False
    ) -> list[Character]:
        """Those who succeed."""
        steps = [SkillCheck(_key(c), Ability.of(sheet_of(c), skill), modifiers) for c in group]
        entries = self._roll(*steps, secret=secret)
        return [c for c, entry in zip(group, entries, strict=True) if entry.outcome in SUCCESSES]

    def shoot(self, character: Character, victim: Character, *modifiers: Modifier) -> Shot:
        [entry] = self._roll(Attack(_key(character), _key(victim), "f1", modifiers=modifiers))
        if entry.outcome not in SUCCESSES:
            return Shot.MISHAP if self.choices else Shot.MISS
        return Shot.KILL if victim.sheet.system.is_dead(sheet_of(victim)) else Shot.WOUND

    def initiative(self, *fighters: Character) -> None:
        self._roll(Initiative(tuple(map(_key, fighters))))

    def hold(self, *defenders: Character, density: int, lead: int) -> None:
        self._roll(HordeComes(tuple(map(_key, defenders)), density, SetPiece.HOLD, lead))

    def round(self, npcs: dict[Character, Order] | None = None) -> dict[Character, Shot]:
        """Plays what was declared, and returns how each shot went, in the order of the turns.

        No character may be the target of two shots, since a wound is how a hit is told.
        """
        board = Board(self.gm.campaign, self.matter.scene)
        declared = Intention.objects.filter(uuid__in=self.matter.intentions)
        plans = {_key(i.character): i.plan for i in declared if i.character}
        orders = {actor: order_from(board.table, actor, plan) for actor, plan in plans.items()}
        orders |= {_key(npc): order for npc, order in (npcs or {}).items()}
        shots = {}
        for entry in self._entries(Proceed(encounter_of(board.table).moment, orders)):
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
        self._roll(Harm(_key(victim), dice.parse(amount), cause, Text(reason)))

    def treat(self, healer: Character, patient: Character, *modifiers: Modifier) -> bool:
        """First aid for the patient's latest wound."""
        wound = last_wound(patient)
        if sheet_of(patient).wounds[wound].severity is Severity.LIGHT:
            wound = LIGHT_WOUNDS
        [entry] = self._roll(Treat(_key(healer), _key(patient), wound, modifiers=modifiers))
        return entry.outcome in SUCCESSES

    def wait(self, group: list[Character], minutes: int, reason: str) -> None:
        """Also ends any stun."""
        self._roll(PassTime(tuple(map(_key, group)), minutes, reason=Text(reason)))

    def total(self, notation: str, purpose: str) -> int:
        [entry] = self._roll(PlainRoll(dice.parse(notation), purpose=Text(purpose)))
        return int(json.loads(entry.detail)["facts"]["total"])

    def finish(self, *paragraphs: str, wounds: dict[Character, str] | None = None) -> None:
        """`wounds` rewrites the description of each character's latest wound."""
        described = {(_key(c), last_wound(c)): text for c, text in (wounds or {}).items()}
        narration = "\n\n".join(filter(None, paragraphs))
        resolving.finish(self.gm, self.matter, narration, described)

    def _roll(self, *steps: Step[Any], secret: bool = False) -> list[Entry]:
        """The entries of these steps, without any that followed from them."""
        return [entry for entry in self._entries(*steps, secret=secret) if entry.refers is None]

    def _entries(self, *steps: Step[Any], secret: bool = False) -> list[Entry]:
        log = Entry.objects.filter(campaign=self.gm.campaign).order_by("number")
        first = log.count()
        resolution = resolving.roll(self.gm, self.matter, steps, secret=secret)
        self.choices = []
        while choice := agenda.awaited_choice(resolution):
            self.choices.append(choice)
            matter = resolving.Matter.resuming(resolution)
            resolution = resolving.choose(self.gm, matter, self._option(choice))
        self.matter = resolving.Matter.resuming(resolution)
        return list(log.filter(number__gte=first))

    def _option(self, choice: Choice) -> int:
        """The GM spares the living, and leaves every weapon in working order."""
        # Only the dead go unarmed.
        living = sheet_of(self.gm.campaign.characters.get(uuid=choice.about)).weapons
        preferred = ("narrated", "ordinary_wound") if living else ("narrated", "dies")
        offered = [getattr(option, "option", "") for option in choice.options]
        return next(offered.index(option) for option in preferred if option in offered)
