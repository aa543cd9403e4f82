from dataclasses import replace

import pytest

from rules.d100.attacks import Attack
from rules.d100.creation import breaches, skill_points_left
from rules.d100.sheet import KNOWN_SKILLS, Characteristic, Sheet, Skill, free_skills
from rules.engine import Text
from tests.support.engine import SYSTEM, Game


def recruit(*characteristics, name=None, **skills):
    learned = {k: Skill(KNOWN_SKILLS[k], v, name and Text(name)) for k, v in skills.items()}
    return Sheet(*(characteristics or (60, 70, 60, 60)), skills=free_skills() | learned)


@pytest.mark.parametrize(
    ("sheet", "broken"),
    [
        (recruit(), []),
        (recruit(40, 80, 80, 50), []),
        (recruit(60, 60, 60, 60), [("total_under", 10)]),
        (recruit(60, 70, 60, 61), [("total_over", 1)]),
        (recruit(39, 81, 70, 60), [("characteristic_range", 39), ("characteristic_range", 81)]),
        (recruit(fight=60, athletics=30), []),
        (recruit(fight=60, athletics=31), [("overspent", 1)]),
        (recruit(firearms=70), []),
        (recruit(firearms=70, dodge=16), [("overspent", 1)]),
        (recruit(fight=61), [("skill_high", 60)]),
        (recruit(firearms=14), [("skill_low", 14)]),
        (recruit(fight=15, name="Boxing"), [("renamed_unraised", 15)]),
        (recruit(charm=45, name="Intimidation"), []),
        (recruit(first_aid=15, name="Medicine"), []),
    ],
)
def test_the_budgets_of_a_new_character(sheet, broken):
    assert [(breach.code, breach.amount) for breach in breaches(sheet)] == broken
    assert len(SYSTEM.forms.review(sheet).breaches) == len(broken)


def test_a_boxer_pays_only_for_the_raise_and_still_fights_with_it():
    boxer = recruit(fight=60, name="Boxing")
    assert skill_points_left(boxer, Characteristic.BODY) == 15
    (punch,) = Game("thug", ana=boxer).do(Attack("ana", "thug"), 61)
    assert (punch.target, punch.summary["ability"].name) == (60, Text("Boxing"))


def test_a_skill_of_ones_own_costs_its_whole_value():
    sheet = recruit()
    sheet = replace(sheet, skills={**sheet.skills, "s1": Skill(Characteristic.SOUL, 25)})
    assert skill_points_left(sheet, Characteristic.SOUL) == 35
