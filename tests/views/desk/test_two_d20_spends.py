"""What the pages say of a spend is what the rules will do."""

from dataclasses import replace

import pytest

from campaign.play.actions import characters
from campaign.threads import actions as threads
from campaign.threads.models import Recipients
from rules.engine import Text
from rules.two_d20.interludes import EndScene
from rules.two_d20.sheet import Injury
from rules.two_d20.turns import Arrange
from tests.support.cast import key
from tests.support.desk import fill, free_roll

HAMPERED = "Complications from 19 up"


@pytest.fixture
def injured(crew):
    hurt = replace(crew.state(crew.ines), injuries={"w1": Injury(difficulty=1)})
    characters.amend(crew.gm, crew.ines, hurt, "earlier")
    return crew


def overcome(crew):
    fill(free_roll(crew), "spend", "Spend points", actor=key(crew.ines), spend="overcome").press(
        "Finish"
    )


def test_the_sheet_drops_overcome_injuries_until_the_scene_ends(injured):
    crew, ana = injured, injured.browser("ana")
    overcome(crew)
    sheet = ana.get(crew.ines)
    assert sheet.texts(".condition") == ["Ignoring injuries in “The mill”"]
    assert "to the difficulty" not in sheet.text
    for page in (ana.get(crew.scene), free_roll(crew)):
        assert HAMPERED not in page.text
        assert "Ignoring injuries in this scene" in page.texts(".brief .condition")
    elsewhere = threads.open_scene(crew.gm, "The ford", "Cold.")
    assert ana.get(elsewhere).texts(".brief .condition") == [HAMPERED]
    crew.finish(crew.roll(EndScene()))
    assert ana.get(crew.ines).texts(".condition") == [HAMPERED]


def test_the_sheet_does_not_betray_a_private_scene(injured):
    crew = injured
    crew.scene = threads.open_scene(crew.gm, "The cellar", "Dark.", circle=Recipients.of(crew.ines))
    overcome(crew)
    assert "The cellar" in crew.browser("ana").get(crew.ines).texts(".condition")[0]
    assert crew.browser("ben").get(crew.ines).texts(".condition") == [HAMPERED]


@pytest.mark.parametrize("blank", [(), ("action",), ("minor",), ("action", "minor")])
def test_an_extra_action_with_no_price_is_not_offered(crew, blank):
    def sells(page):
        return bool(page.soup.select('select[name$="extra"] option[value="momentum"]'))

    settings = crew.browser("gm").get(crew.url("settings"))
    settings.press("Save", {f"house-cost_{spend}": "" for spend in blank})
    crew.campaign.refresh_from_db()
    crew.finish(crew.roll(Arrange((key(crew.ines), key(crew.npc)), (Text("Yard"),), {})))
    assert sells(free_roll(crew, "attack")) == ("action" not in blank)
    assert sells(free_roll(crew, "move")) == ("minor" not in blank)
    assert sells(crew.browser("ana").get(crew.scene)) == (len(blank) < 2)
