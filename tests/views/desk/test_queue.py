"""The order in which the queue is worked through, its groups and its filter."""

from types import SimpleNamespace

import pytest

from campaign.play.actions import posting
from rules.dice import parse
from rules.plain_dice import PlainRoll
from tests.factories import CharacterFactory, GMFactory, PostFactory, SceneFactory

pytestmark = pytest.mark.django_db


def declare(character, scene, text):
    declaration = posting.Declaration(text)
    return PostFactory(
        author=character.player, scene=scene, speaker=character, declaration=declaration
    ).intention


@pytest.fixture
def waiting(cast):
    """Oldest first: one in another campaign, one in another scene, and two in the mill."""
    gm = GMFactory(user=cast.gm.user)
    stranger = CharacterFactory(gm=gm, name="Kit", sheet=cast.starting_sheets()[0])
    return SimpleNamespace(
        far=declare(stranger, SceneFactory(gm=gm, title="The pier"), "untie the boat"),
        near=declare(cast.tomas, SceneFactory(gm=cast.gm, title="The loft"), "open the trunk"),
        first=declare(cast.ines, cast.scene, "force the door"),
        second=declare(cast.tomas, cast.scene, "keep watch"),
    )


def listed(page):
    return page.texts(".queue h3, .queue > a > span:not(.help)")


def finish(page):
    return page.press("Finish without rolling", {"narration": "So it goes."})


def test_finishing_goes_through_the_scene_then_the_campaign_and_stops(cast, waiting):
    page = finish(cast.browser("gm").get(waiting.first))
    assert page.path == waiting.second.get_absolute_url()
    page = finish(page)
    assert page.path == waiting.near.get_absolute_url()
    page = finish(page)
    assert (page.path, listed(page)) == ("/queue/all/", ["The pier", "untie the boat"])
    assert page.follow("Next in").path == waiting.far.get_absolute_url()


def test_what_is_saved_for_later_is_passed_over(cast, waiting):
    resolution = cast.roll(PlainRoll(parse("1d6")), intention=waiting.first)
    page = cast.browser("gm").get(resolution).press("Save for later")
    assert page.path == waiting.second.get_absolute_url()


def test_the_desk_lists_its_own_scene_first_and_then_its_campaign(cast, waiting):
    assert listed(cast.browser("gm").get(waiting.second)) == [
        *("The mill", "force the door", "keep watch"),
        *("The loft", "open the trunk"),
        *("The pier", "untie the boat"),
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=INES", ["The mill", "force the door"]),
        ("q=tomás+loft", ["The loft", "open the trunk"]),
        ("state=started", ["The mill", "keep watch"]),
        ("state=new&q=mill", ["The mill", "force the door"]),
        ("state=held", []),
        ("state=nonsense", []),
        ("q=%00", []),
    ],
)
def test_the_filter(cast, waiting, query, found):
    cast.roll(PlainRoll(parse("1d6")), intention=waiting.second)
    page = cast.browser("gm").get(f"/queue/all/?{query}")
    assert listed(page) == found
    assert ("Nothing in the queue matches" in page.text) == (not found)


def test_a_scene_that_is_not_the_gms_is_ignored(cast, waiting):
    foreign = SceneFactory(gm=GMFactory())
    for scene in ("nonsense", foreign.uuid):
        page = cast.browser("gm").get(f"/queue/?scene={scene}")
        assert page.path == waiting.far.get_absolute_url()
