"""The same cast at a 2d20 table."""

from campaign.play.board import Board
from rules.engine import Text
from rules.two_d20.sheet import ATTRIBUTES, SKILLS, Distance, Focus, Sheet, Skill, Weapon
from tests.support.cast import Cast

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

    SYSTEM = "two_d20"

    def starting_sheets(self):
        return (
            sheet(weapons={"a1": PISTOL}, focuses={"f1": Focus(Text("Climbing"), "move", 3)}),
            sheet(),
            sheet(weapons={"a1": PISTOL}, resistance=1),
        )

    @property
    def pools(self):
        world = Board(self.campaign).table.world
        return world.momentum, world.threat
