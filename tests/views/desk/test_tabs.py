"""Which actions the desk puts first, and whose turn it sets up."""

import pytest

from tests.support.cast import key
from tests.support.desk import free_roll
from tests.support.fights import fight

pytestmark = pytest.mark.django_db


def values(page, selector):
    return [each["value"] for each in page.soup.select(selector)]


@pytest.mark.parametrize(
    ("system", "calm", "fighting"),
    [
        ("cast", "check attack harm fight", "round check attack end"),
        ("crew", "test attack harm arrange", "attack test move turns"),
    ],
)
def test_four_actions_fit_the_moment_and_the_rest_are_under_more(request, system, calm, fighting):
    table = request.getfixturevalue(system)
    assert values(free_roll(table), "[name=action]") == calm.split()
    fight(table, 3)
    page = free_roll(table)
    assert values(page, "[name=action]") == fighting.split()

    path, data = page.filled("Switch", {"narration": "Smoke."})
    page = page.visitor.post(path, data | {"do": "", "switch": "dice"})
    assert values(page, "[name=action]") == [*fighting.split()[:3], "dice"]
    assert values(page, "[name=action][checked]") == ["dice"]
    assert fighting.split()[3] in values(page, "[name=switch]")
    assert page.texts("#id_narration") == ["Smoke."]


@pytest.mark.parametrize(("system", "action"), [("cast", "fight"), ("crew", "arrange")])
def test_start_a_fight_opens_the_systems_own_form(request, system, action):
    table = request.getfixturevalue(system)
    page = table.browser("gm").get(table.url("unprompted", table.scene) + "?fight")
    assert values(page, "[name=action][checked]") == [action]


def test_a_combatants_turn_keeps_nothing_of_the_last_ones(crew):
    fight(crew, 3)
    page = free_roll(crew, "attack")
    path, data = page.filled("Switch", {"attack-actor": key(crew.ines), "attack-bought": "1"})
    page = page.visitor.post(path, data | {"do": "", "turn": key(crew.npc)})
    _path, data = page.filled("Roll")
    assert (data["attack-actor"], data["attack-bought"]) == ([key(crew.npc)], [""])
    assert values(page, ".acting [name=turn]") == [key(crew.npc)]
