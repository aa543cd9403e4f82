import pytest

from campaign.table.actions import members
from campaign.threads import actions as threads
from campaign.threads.models import Circle, Post, Voice


def posing_as(cast, member):
    gm = cast.browser("gm")
    page = gm.get(cast.url("members"))
    action = cast.url("view_as", member)
    gm.post(*page.filled("View as", within=f'form[action="{action}"]'))
    return gm


@pytest.fixture
def whisper(cast):
    return threads.write(cast.gm, cast.scene, "SECRETO-71", Voice.NARRATOR, Circle.of(cast.ines))


def test_a_gm_sees_what_each_player_does(cast, whisper):
    assert "SECRETO-71" in posing_as(cast, cast.ana).get(cast.scene).text
    page = posing_as(cast, cast.ben).get(cast.scene)
    assert "as Ben does" in page.text
    assert "SECRETO-71" not in page.html
    assert "data-gm-only" not in page.html


def test_a_page_that_the_player_cannot_see_keeps_the_way_back(cast, whisper):
    gm = posing_as(cast, cast.ben)
    assert gm.get(cast.url("settings")).status == 404
    page = gm.get(cast.url("post", whisper))
    assert page.status == 404
    assert "SECRETO-71" in page.press("Back to my own view").text


def test_nothing_is_written_and_the_words_are_handed_back(cast):
    page = posing_as(cast, cast.ana).get(cast.scene).press("Post", {"body": "Not Ana’s words"})
    assert page.status == 409
    assert "Not Ana’s words" in page.html
    assert not Post.objects.filter(author=cast.ana).exists()


def test_it_ends_with_the_gms_role(cast, whisper):
    gm = posing_as(cast, cast.ana)
    members.change_role(cast.gm, cast.ben, "gm")
    members.change_role(cast.ben, cast.gm, "player")
    later = threads.write(cast.ben, cast.scene, "SECRETO-72", Voice.NARRATOR, Circle.of(cast.ines))
    assert gm.get(cast.url("post", later)).status == 404
    assert "as Ana does" not in gm.get(cast.scene).text


def test_a_player_cannot_view_as_another(cast):
    ben = cast.browser("ben")
    _where, data = ben.get(cast.scene).filled("Post")
    assert ben.post(cast.url("view_as", cast.ana), data).status == 404
