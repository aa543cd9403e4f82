"""A wound has one name, wherever it is shown."""

import pytest

from rules.d100.harm import Harm
from rules.d100.sheet import Cause
from rules.dice import parse
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.sheet import Weapon
from tests.support.cast import key
from tests.support.crew import d20
from tests.support.desk import fill, free_roll


def rename(cast, name):
    cast.browser("gm").get(cast.url("wounds", cast.ines)).press("Save", {"wound-w1": name})


def on_sheet(cast):
    return cast.browser("ana").get(cast.ines).texts(".wound-text")[0]


def treat(crew, dice):
    dice.load(crew.gm, d20(5, 5))
    fill(free_roll(crew), "care", "Roll", actor=key(crew.tomas)).press("Finish")


def reopen(crew, dice, name):
    dice.load(crew.gm, d20(20, 15))
    ability = {"attribute": "agility", "skill": "move"}
    desk = fill(free_roll(crew), "test", "Roll", actors=key(crew.ines), **ability)
    desk.press(f"Inés · an injury reopens · Physical injury: {name}").press("Finish")


@pytest.fixture
def injured(crew):
    crew.finish(crew.roll(Damage(Strike(key(crew.ines), Weapon(dice=0), bonus=5))))
    rename(crew, "Broken leg")
    return crew


def test_an_injury_keeps_its_name_through_treatment_and_reopening(injured, dice):
    crew = injured
    assert "Physical injury: Broken leg" in free_roll(crew, "care").text
    treat(crew, dice)
    assert on_sheet(crew) == "Broken leg"
    reopen(crew, dice, "Broken leg")
    assert on_sheet(crew) == "Broken leg"
    scene = crew.browser("ana").get(crew.scene)
    assert scene.with_cards().texts(".card .wound-text") == ["Broken leg"] * 3
    assert "ribs" not in scene.text + free_roll(crew, "care").text


def test_a_name_for_the_treated_injury_holds_while_it_fits(injured, dice):
    crew = injured
    treat(crew, dice)
    rename(crew, "Splinted leg")
    assert on_sheet(crew) == "Splinted leg"
    reopen(crew, dice, "Broken leg")
    assert on_sheet(crew) == "Broken leg"
    rename(crew, "Shattered hip")
    treat(crew, dice)
    assert on_sheet(crew) == "Shattered hip"


def test_first_aid_offers_wounds_by_their_descriptions(cast):
    cast.finish(cast.roll(Harm(key(cast.ines), parse("30"), Cause.BLADE)))
    rename(cast, "Her side is open.")
    assert "Severe wound: Her side is open." in free_roll(cast, "treat").text
