"""A field of an editor does what it says, and nothing besides."""

from dataclasses import replace

from campaign.play.actions import characters
from rules.dice import parse
from rules.plain_dice import PlainRoll
from rules.two_d20.sheet import Injury
from tests.support.cast import key
from tests.support.desk import error

FALLEN = {f"w{number}": Injury() for number in (1, 2, 3)}


def test_a_row_that_was_just_added_has_no_errors_and_can_be_left_blank(crew):
    before = crew.state(crew.npc)
    page = crew.browser("gm").get(crew.url("edit_character", crew.npc)).press("+ Add a weapon")
    assert page.soup.select("[name=sheet-weapon-0-name]")
    assert page.texts("[role=alert]") == []
    assert "Sheet saved." in page.press("Save").text
    assert crew.state(crew.npc) == before


def test_stabilising_someone_who_is_standing_is_refused_with_the_cause(crew):
    page = crew.browser("gm").get(crew.url("wounds", crew.npc))
    page = page.press("Save", {"sheet-stable": "on"})
    assert "Only someone with an injury in every slot can be stabilised." in error(page)


def test_healing_an_injury_of_someone_stable_needs_no_other_change(crew):
    fallen = replace(crew.state(crew.npc), injuries=FALLEN, stable=True)
    characters.amend(crew.gm, crew.npc, fallen, "")
    crew.browser("gm").get(crew.url("wounds", crew.npc)).press("Save", {"sheet-w3-closed": "on"})
    healed = crew.state(crew.npc)
    assert (len(healed.open_injuries), healed.stable) == (2, False)


def test_settings_store_only_the_house_rules_that_were_changed(cast):
    def save(values):
        cast.browser("gm").get(cast.url("settings")).press("Save", values)
        cast.campaign.refresh_from_db()
        return cast.campaign.house_rules

    assert save({"name": "The Sluice"}) == {}
    assert save({"house-wait_light": "20"}) == {"wait_light": 20}
    assert save({"house-wait_failed": "5"}) == {"wait_light": 20, "wait_failed": 5}


def test_the_editor_of_an_unfinished_post_is_the_desk(cast):
    resolution = cast.roll(PlainRoll(parse("1d6"), key(cast.npc)))
    page = cast.browser("gm").get(cast.url("edit_post", resolution.post))
    assert page.path == resolution.get_absolute_url()
    cast.finish(resolution)
    assert cast.browser("gm").get(cast.url("edit_post", resolution.post)).path.endswith("/edit/")
