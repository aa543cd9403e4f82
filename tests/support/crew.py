"""The same cast at a 2d20 table."""

from campaign.play.actions import campaigns, characters
from campaign.play.board import Board
from campaign.threads import actions as threads
from rules.engine import Text
from rules.two_d20.sheet import ATTRIBUTES, SKILLS, Distance, Focus, Sheet, Skill, Weapon
from tests.support.cast import Cast, user

PISTOL = Weapon(Text("Pistol"), 3, Distance.CLOSE, ammunition=6)


def sheet(**changes):
    """Every attribute 8 and every skill 2: all tests roll against 10, and Stress goes to 10."""
    return Sheet(dict.fromkeys(ATTRIBUTES, 8), dict.fromkeys(SKILLS, Skill(2)), **changes)


def d20(*faces):
    return [(20, face) for face in faces]


def d6(*faces):
    return [(6, face) for face in faces]


class Crew(Cast):
    """The pools start at no Momentum and 4 Threat, and each player has 3 Fortune."""

    def __init__(self, **settings):
        self.gm = campaigns.found(
            user("Gala"), "two_d20", campaigns.Settings("The Weir", **settings)
        )
        self.campaign = self.gm.campaign
        self.ana = self.seat("Ana", "player")
        self.ben = self.seat("Ben", "player")
        self.spectator = self.seat("Sol", "spectator")
        self.outsider = user("Otto")
        climber = sheet(weapons={"a1": PISTOL}, focuses={"f1": Focus(Text("Climbing"), "move", 3)})
        self.ines = characters.pregenerate(self.gm, "Inés", climber, self.ana)
        self.tomas = characters.pregenerate(self.gm, "Tomás", sheet(), self.ben)
        gunman = sheet(weapons={"a1": PISTOL}, resistance=1)
        self.npc = characters.create_npc(self.gm, "Eusebio Marrow", gunman, alias="The stranger")
        self.scene = threads.open_scene(self.gm, "The mill", "The wheel has stopped.")

    @property
    def pools(self):
        world = Board(self.campaign).table.world
        return world.momentum, world.threat
