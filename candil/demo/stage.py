"""The actions of the table, in the few words that a scene needs."""

import json
from enum import Enum, auto
from typing import Any

from campaign.ledger.models import Entry
from campaign.play import agenda
from campaign.play.actions import posting, resolving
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
from rules.d100.sheet import Cause, in_order
from rules.engine import Choice, Modifier, Step, Text
from rules.plain import PlainRoll

SUCCESSES = ("critical", "success", "automatic_success")


class Shot(Enum):
    MISS = auto()
    MISHAP = auto()  # a miss with doubles or a fumble, of which the narration must tell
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
        self.choices: list[str] = []  # the codes of those that the last roll raised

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
        log = Entry.objects.filter(campaign=self.gm.campaign).order_by("number")
        first = log.count()
        resolution = resolving.roll(self.gm, self.matter, steps, secret=secret)
        self.choices = []
        while choice := agenda.awaited_choice(resolution):
            self.choices.append(choice.code)
            matter = resolving.Matter.resuming(resolution)
            resolution = resolving.choose(self.gm, matter, self._option(choice))
        self.matter = resolving.Matter.resuming(resolution)
        return list(log.filter(number__gte=first, refers=None))

    def _option(self, choice: Choice) -> int:
        """The GM spares player characters, and leaves every weapon in working order."""
        is_npc = self.gm.campaign.characters.get(uuid=choice.about).is_npc
        preferred = ("narrated", "dies") if is_npc else ("narrated", "ordinary_wound", "clings")
        offered = [getattr(option, "option", "") for option in choice.options]
        return next(offered.index(option) for option in preferred if option in offered)
