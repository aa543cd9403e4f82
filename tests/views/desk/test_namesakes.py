"""Characters who share a name can be told apart wherever one is chosen."""

import re
from uuid import UUID

import pytest

from campaign.play.actions import characters
from campaign.table.models import Character
from campaign.table.namesakes import distinct_names
from rules.d100.initiative import Initiative
from tests.support.cast import key, sheet
from tests.support.desk import error, free_roll


def npc(cast, name, alias="", *, met=True):
    made = characters.create_npc(cast.gm, name, cast.state(cast.npc), alias)
    if met:
        characters.introduce(cast.gm, made)
    return made


def offered(page, character):
    """The labels under which a page offers a character."""
    nodes = page.soup.select(f'option[value="{key(character)}"], input[value="{key(character)}"]')
    shown = (
        node if node.name == "option" else node.find_parent("label")
        for node in nodes
        if node.get("type") != "hidden"
    )
    return {" ".join(node.get_text().split()) for node in shown}


@pytest.fixture
def twins(cast):
    """Two player characters called Inés."""
    return cast.ines, characters.pregenerate(cast.gm, "ines", sheet(), cast.ben)


def test_tags_grow_only_as_far_as_they_must():
    uuids = [1, 2, 2 + 24 * 8, 3]
    names = ["Thug", "Thug", "thug", "Guard"]
    made = [
        Character(pk=n, uuid=UUID(int=n), true_name=t) for n, t in zip(uuids, names, strict=True)
    ]
    assert list(distinct_names(made).values()) == ["Thug #B2", "Thug #C2A", "thug #C2B", "Guard"]


@pytest.mark.parametrize(
    ("role", "route"),
    [("gm", "scene"), ("ana", "scene"), ("ana", "log"), ("ana", "search"), ("gm", "time_scene")],
)
def test_player_characters_are_offered_with_their_players(cast, twins, role, route):
    arguments = [cast.scene] * route.endswith("scene")
    page = cast.browser(role).get(cast.url(route, *arguments) + "?filter" * (route == "log"))
    names = distinct_names(twins)
    for character, player in zip(twins, ("Ana", "Ben"), strict=True):
        assert f"{names[key(character)]} ({player})" in offered(page, character)


def test_a_tag_is_the_same_in_the_composer_the_cast_the_tracker_and_the_log(cast):
    thugs = [npc(cast, "Thug"), npc(cast, "Eusebio", alias="Thug")]
    cast.finish(cast.roll(Initiative((key(cast.ines), *map(key, thugs)))))
    ana = cast.browser("ana")
    scene, names = ana.get(cast.scene), distinct_names(thugs)
    for thug in thugs:
        name = names[key(thug)]
        assert re.fullmatch(r"Thug #\w+", name)
        assert offered(scene, thug) == {name}
        assert name in " ".join(scene.with_cards().texts(".card"))
        assert name in ana.get(cast.url("cast")).texts(".row-title")
        assert ana.get(thug).texts("h1") == [name]
    assert "Eusebio" not in scene.text


def test_a_hidden_npc_or_name_makes_nobody_a_namesake(cast):
    thug = npc(cast, "Thug")
    unmet = npc(cast, "Thug", met=False)
    npc(cast, "Thug", alias="The priest")
    cast.finish(cast.roll(Initiative((key(cast.ines), key(thug)))))
    log = f"{cast.url('log')}?filter"
    for where in (cast.scene, thug, cast.url("cast"), log, cast.url("search")):
        assert "Thug #" not in cast.browser("ana").get(where).text
    gm = cast.browser("gm").get(log)
    assert offered(gm, thug) != offered(gm, unmet)


def test_a_passage_can_be_addressed_to_either_namesake(cast, twins):
    first, second = distinct_names(twins).values()
    scene = cast.browser("gm").get(cast.scene)
    refused = scene.press("Post", {"body": "[private=Inés]A key.[/private]"})
    assert f"{first}, {second}" in error(refused)
    scene.press("Post", {"body": f"[private={second}]A key.[/private]"})
    assert "A key." in cast.browser("ben").get(cast.scene).text
    assert "A key." not in cast.browser("ana").get(cast.scene).text


def test_the_desk_tells_apart_npcs_that_the_table_has_not_met(cast):
    thugs = [npc(cast, "Thug", met=False) for _thug in range(2)]
    desk = free_roll(cast, "fight")
    assert [offered(desk, thug) for thug in thugs] == [{n} for n in distinct_names(thugs).values()]


def test_a_2d20_declaration_tells_targets_apart(crew):
    thugs = [npc(crew, "Thug"), npc(crew, "Thug")]
    scene = crew.browser("ana").get(crew.scene)
    assert [offered(scene, thug) for thug in thugs] == [{n} for n in distinct_names(thugs).values()]
