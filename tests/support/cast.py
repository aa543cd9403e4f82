"""The fixed cast: a GM, two players, a spectator, an outsider and an anonymous visitor."""

from dataclasses import replace

from django.urls import reverse

from campaign.ledger.models import Entry
from campaign.play.actions import posting, resolving
from rules.d100.sheet import KNOWN_SKILLS, Firearm, Melee, Sheet, Skill, free_skills
from rules.engine import Text
from tests.factories import (
    CharacterFactory,
    GMFactory,
    MemberFactory,
    NPCFactory,
    PostFactory,
    SceneFactory,
    UserFactory,
)
from tests.support.visitor import Visitor

PISTOL = Firearm(Text("Pistol"), max_damage=50, capacity=21, loaded=21)
AXE = Melee(Text("Axe"), heavy=True, sharp=True)


def sheet(body=60, speed=65, mind=65, soul=60, **skills):
    trained = {key: Skill(KNOWN_SKILLS[key], value) for key, value in skills.items()}
    return Sheet(body, speed, mind, soul, free_skills() | trained)


def armed(state):
    return replace(state, firearms={"f1": PISTOL}, melee={"m1": AXE})


def user(name, confirmed=True):
    return UserFactory(name=name, confirmed=confirmed)


def key(character):
    return str(character.uuid)


class Cast:
    """Ana plays Inés and Ben plays Tomás, both Body 60. The NPC goes by an alias."""

    ROLES = ("gm", "ana", "ben", "spectator", "outsider", "anonymous")
    SYSTEM = "d100"

    def __init__(self, **settings):
        self.gm = gm = GMFactory(user__name="Gala", system=self.SYSTEM, **settings)
        self.campaign = gm.campaign
        self.ana = self.seat("Ana", "player")
        self.ben = self.seat("Ben", "player")
        self.spectator = self.seat("Sol", "spectator")
        self.outsider = user("Otto")
        ines, tomas, npc = self.starting_sheets()
        self.ines = CharacterFactory(gm=gm, name="Inés", sheet=ines, player=self.ana)
        self.tomas = CharacterFactory(gm=gm, name="Tomás", sheet=tomas, player=self.ben)
        self.npc = NPCFactory(gm=gm, name="Eusebio Marrow", sheet=npc, alias="The stranger")
        self.scene = SceneFactory(gm=gm, title="The mill")

    def starting_sheets(self):
        return (
            armed(sheet(athletics=45, fight=45, firearms=60)),
            sheet(notice=40, first_aid=40),
            armed(sheet(body=70, fight=55, firearms=65)),
        )

    def seat(self, name, role):
        return MemberFactory(gm=self.gm, user__name=name, role=role)

    def browser(self, role):
        who = None if role == "anonymous" else getattr(self, role)
        return Visitor(getattr(who, "user", who))

    def url(self, name, *arguments):
        return reverse(name, args=[self.campaign.slug, *(getattr(a, "uuid", a) for a in arguments)])

    def declare(self, text="force the door", skill="athletics", target=None, character=None):
        character = character or self.ines
        declaration = posting.Declaration(text, skill, target)
        return PostFactory(
            author=character.player,
            scene=self.scene,
            body="A breath.",
            speaker=character,
            declaration=declaration,
        ).intention

    def roll(self, *steps, intention=None, **manner):
        resolution_target = (
            resolving.ResolutionTarget.of(intention)
            if intention
            else resolving.ResolutionTarget(self.scene)
        )
        return resolving.roll(self.gm, resolution_target, steps, **manner)

    def choose(self, resolution, option):
        return resolving.choose(self.gm, resolving.ResolutionTarget.resuming(resolution), option)

    def finish(self, resolution, narration="So it goes."):
        return resolving.finish(self.gm, resolving.ResolutionTarget.resuming(resolution), narration)

    def state(self, character):
        character.sheet.refresh_from_db()
        return character.sheet_state

    @property
    def entries(self):
        return Entry.objects.filter(campaign=self.campaign).order_by("number")

    @property
    def rolls(self):
        return self.entries.filter(type="roll")
