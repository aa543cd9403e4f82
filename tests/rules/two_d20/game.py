"""A 2d20 table with no database. Tests roll against 10, and Stress goes to 10."""

from dataclasses import replace

from rules import codec
from rules.engine import Text
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.plug import TWO_D20
from rules.two_d20.pools import World
from rules.two_d20.sheet import ATTRIBUTES, SKILLS, Distance, Injury, Sheet, Skill, Weapon
from rules.two_d20.sides import Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange, EndTurns
from tests.support.engine import Runner

SYSTEM = TWO_D20
CAST = ("ana", "ben", "thug", "boss")
ZONES = tuple(map(Text, ("Yard", "Hall", "Stairs", "Loft", "Roof")))

HIT, MISS = (5, 15), (15, 15)
PHYSICAL, MENTAL, TREATED = Injury(), Injury(mental=True), Injury(treated=True)


def gun(dice=3, range=Distance.CLOSE, **qualities):
    return Weapon(Text("Gun"), dice, range, **qualities)


def sheet(*injuries, weapon=None, **fields):
    return Sheet(
        dict.fromkeys(ATTRIBUTES, 8),
        dict.fromkeys(SKILLS, Skill(2)),
        weapons={"a1": weapon or gun()},
        injuries={f"w{number}": injury for number, injury in enumerate(injuries, 1)},
        **fields,
    )


def dying(**fields):
    return sheet(PHYSICAL, PHYSICAL, MENTAL, **fields)


def side(actor="ana", **spends):
    return Side(actor, "agility", "move", **spends)


def trial(actor="ana", difficulty=1, *, against=None, **how):
    spends = {k: how.pop(k) for k in list(how) if k in Side.__dataclass_fields__}
    opponent = side(against) if isinstance(against, str) else against
    return SkillTest(side(actor, **spends), difficulty, opponent=opponent, **how)


def attack(actor="ana", victim="thug", weapon="a1", **how):
    aimed = {k: how.pop(k) for k in list(how) if k in Aim.__dataclass_fields__}
    return trial(actor, aim=Aim(Purpose.ATTACK, victim, weapon, **aimed), **how)


def care(purpose, patient="ben", injury="", actor="ana", **how):
    return trial(actor, aim=Aim(Purpose(purpose), patient, injury=injury), **how)


def blow(victim, damage, *, mental=False):
    return Damage(Strike(victim, Weapon(dice=0, mental=mental), bonus=damage))


class Game(Runner):
    def __init__(self, momentum=0, threat=0, house=None, **sheets):
        sheets = dict.fromkeys(CAST, sheet()) | sheets
        super().__init__(SYSTEM, sheets, house, World(momentum, threat))

    @property
    def pools(self):
        return self.table.world.momentum, self.table.world.threat

    @property
    def encounter(self):
        return self.table.stage.encounter

    def fight(self, *actors, **places):
        actors = actors or CAST
        self.do(Arrange(actors, ZONES, dict.fromkeys(actors, Place()) | places))
        return self

    def end_round(self, *faces):
        waiting = (a for a in self.encounter.order if not self.encounter.turn(a).ended)
        return self.do(EndTurns(tuple(waiting)), *faces)

    def change(self, actor, **fields):
        self.table = self.table.with_sheet(actor, replace(self[actor], **fields))

    def take_up(self, question=0):
        """Comes back to a question that was put to a player, and returns its open options."""
        self.agenda = [(self._reloaded(self.questions.pop(question)), [])]
        return list(self.options)

    def answer(self, title, *faces):
        self.take_up()
        return self.choose(title, *faces)

    def _reloaded(self, task):
        # A held test keeps facts of no fixed type, which come back in their stored form.
        stored = codec.encode_task(task)
        loaded = SYSTEM.engine.load_task(stored)
        assert codec.encode_task(loaded) == stored
        return loaded
