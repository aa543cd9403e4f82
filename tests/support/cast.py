"""The fixed cast: a GM, two players, a spectator, an outsider and an anonymous visitor."""

from dataclasses import replace

from django.urls import reverse

from campaign.ledger.models import Entry
from campaign.play.actions import campaigns, characters, posting, resolving
from campaign.table.actions import members
from campaign.table.models import User
from campaign.threads import actions as threads
from rules.d100.sheet import KNOWN_SKILLS, Firearm, Melee, Sheet, Skill, free_skills
from rules.engine import Text
from tests.support.visitor import Visitor

PISTOL = Firearm(Text("Pistol"), max_damage=50, capacity=21, loaded=21)
AXE = Melee(Text("Axe"), heavy=True, sharp=True)


def sheet(body=60, speed=65, mind=65, soul=60, **skills):
    trained = {key: Skill(KNOWN_SKILLS[key], value) for key, value in skills.items()}
    return Sheet(body, speed, mind, soul, free_skills() | trained)


def armed(state):
    return replace(state, firearms={"f1": PISTOL}, melee={"m1": AXE})


def user(name, confirmed=True):
    address = f"{name.lower()}@example.org"
    return User.objects.create_user(address, "a long password", name=name, confirmed=confirmed)


def key(character):
    return str(character.uuid)


class Cast:
    """Ana plays Inés and Ben plays Tomás, both Body 60. The NPC goes by an alias."""

    ROLES = ("gm", "ana", "ben", "spectator", "outsider", "anonymous")

    def __init__(self, **settings):
        self.gm = campaigns.found(user("Gala"), "d100", campaigns.Settings("The Weir", **settings))
        self.campaign = self.gm.campaign
        self.ana = self.seat("Ana", "player")
        self.ben = self.seat("Ben", "player")
        self.spectator = self.seat("Sol", "spectator")
        self.outsider = user("Otto")
        fighter = armed(sheet(athletics=45, fight=45, firearms=60))
        self.ines = characters.pregenerate(self.gm, "Inés", fighter, self.ana)
        self.tomas = characters.pregenerate(
            self.gm, "Tomás", sheet(notice=40, first_aid=40), self.ben
        )
        gunman = armed(sheet(body=70, fight=55, firearms=65))
        self.npc = characters.create_npc(self.gm, "Eusebio Marrow", gunman, alias="The stranger")
        self.scene = threads.open_scene(self.gm, "The mill", "The wheel has stopped.")

    def seat(self, name, role):
        return members.join(user(name), members.invite(self.gm, role))

    def browser(self, role):
        who = None if role == "anonymous" else getattr(self, role)
        return Visitor(getattr(who, "user", who))

    def url(self, name, *arguments):
        return reverse(name, args=[self.campaign.slug, *(getattr(a, "uuid", a) for a in arguments)])

    def declare(self, text="force the door", skill="athletics", target=None, character=None):
        character = character or self.ines
        declaration = posting.Declaration(text, skill, target)
        return posting.publish(
            character.player, self.scene, "A breath.", character, declaration
        ).intention

    def roll(self, *steps, intention=None, **manner):
        matter = resolving.Matter.of(intention) if intention else resolving.Matter(self.scene)
        return resolving.roll(self.gm, matter, steps, **manner)

    def choose(self, resolution, option):
        return resolving.choose(self.gm, resolving.Matter.resuming(resolution), option)

    def finish(self, resolution, narration="So it goes."):
        return resolving.finish(self.gm, resolving.Matter.resuming(resolution), narration)

    def state(self, character):
        character.sheet.refresh_from_db()
        return character.sheet.state

    @property
    def entries(self):
        return Entry.objects.filter(campaign=self.campaign).order_by("number")

    @property
    def rolls(self):
        return self.entries.filter(type="roll")
