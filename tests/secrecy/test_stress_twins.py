"""Inés can take 10 Stress: she is shaken up to 5, and a hit of 5 or more injures her."""

from dataclasses import replace

import pytest

from campaign.play.actions import characters, mending
from campaign.play.mending import MendPlan
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.interludes import Rest
from rules.two_d20.plug import sheet_display
from rules.two_d20.sheet import Weapon
from rules.two_d20.sides import Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.turns import EndTurns
from tests.secrecy.twins import Leak, Twins
from tests.support.cast import key
from tests.support.crew import PISTOL, Crew, d6, d20

pytestmark = pytest.mark.django_db


def blow(victim, damage):
    return Damage(Strike(key(victim), Weapon(dice=0), bonus=damage))


def shot(crew, twin):
    twin.load(d20(5, 15), twin.either(d6(1, 3, 4), d6(2, 5, 6)))
    aim = Aim(Purpose.ATTACK, key(crew.ines), "a1")
    crew.roll(SkillTest(Side(key(crew.npc), "coordination", "fight"), aim=aim))
    assert crew.state(crew.ines).stress == twin.either(1, 4)
    yield


def injured_and_rested(crew, twin):
    crew.roll(blow(crew.ines, twin.either(6, 9)))
    yield
    crew.roll(Rest((key(crew.ines),)))
    yield


def of_another_maximum(crew, twin):
    for character in (crew.ines, crew.npc):
        hardy = replace(crew.state(character), stress_limit=twin.either(12, 17))
        characters.amend(crew.gm, character, hardy, "A hard life")
    crew.roll(blow(crew.ines, 3), blow(crew.npc, 3))
    yield


def burning_for_longer(crew, twin):
    twin.load(twin.either(d6(5, 5, 3), d6(5, 6, 6)), None, twin.either(d6(1, 3, 3), d6(4, 4, 2)))
    firebomb = Weapon(dice=3, persistent=True)
    crew.roll(Damage(Strike(key(crew.ines), firebomb, key(crew.npc))), EndTurns((key(crew.ines),)))
    sheet = crew.state(crew.ines)
    assert (sheet.stress, sheet.lingering.turns) == twin.either((3, 1), (5, 2))
    yield


def behind_cover(crew, twin):
    twin.load(d6(2, 2, 3) + twin.either(d6(3), d6(2)))
    crew.roll(Damage(Strike(key(crew.ines), PISTOL, key(crew.npc), cover=1)))
    assert crew.state(crew.ines).stress == twin.either(4, 2)
    yield


def injured_once_a_rest_is_voided(crew, twin):
    crew.roll(*(blow(crew.ines, twin.either(3, 4)) for _twice in range(2)))
    crew.roll(Rest((key(crew.ines),)))
    rest = crew.entries.last()
    crew.roll(blow(crew.ines, 4))
    mending.mend(crew.gm, rest, MendPlan.void, "no time to rest")
    assert len(crew.state(crew.ines).injuries) == 1
    yield


SCRIPTS = [
    (injured_once_a_rest_is_voided, "no time to rest"),
    (shot, "Inés: Shaken"),
    (injured_and_rested, "A safe rest for Inés"),
    (of_another_maximum, "The stranger: Shaken"),
    (burning_for_longer, "Persistent damage to Inés"),
    (behind_cover, "cover die"),
]


@pytest.mark.parametrize(("script", "told"), SCRIPTS, ids=[s.__name__ for s, _told in SCRIPTS])
def test_the_victims_own_player_cannot_tell_the_twins_apart(dice, script, told):
    twins = Twins(dice, ["ana"], Crew)
    assert any(told in page for page in twins.play(script)["ana"].values())


def test_stress_on_the_sheet_is_caught(dice, monkeypatch):
    monkeypatch.setattr(sheet_display, "_conditions", lambda sheet: [f"{sheet.stress_left} left"])
    with pytest.raises(Leak, match=r"(?s)-.*9 left.*\+.*6 left"):
        Twins(dice, ["ana"], Crew).play(shot)
