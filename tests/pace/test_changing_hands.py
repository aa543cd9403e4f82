"""Waits, when a character goes from one member to another."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.pace.actions import absences, timing
from campaign.play.actions import characters, departures
from campaign.play.models import Pass
from campaign.table.actions import members
from campaign.table.errors import ActionError
from campaign.threads.models import Recipients
from tests.support.pacing import narrate, run_out, say, state, subjects, tick


@pytest.fixture
def paced(cast):
    timing.set_pace(cast.gm, 24)
    say(cast, cast.tomas)
    tick()
    return cast


def has_a_whole_day(cast):
    return state(cast).of(cast.ines).due == timezone.now() + timedelta(hours=24)


def test_handing_a_lent_character_on_ends_the_loan(cast):
    secret = narrate(cast, "SECRETO-71", Recipients.of(cast.ines))
    absences.announce(cast.ana, stand_in=cast.ben)
    characters.hand_to(cast.gm, cast.ines, cast.ana)
    assert "SECRETO-71" in cast.browser("ben").get(secret.scene).text
    characters.hand_to(cast.gm, cast.ines, cast.seat("Mar", "player"))
    assert "SECRETO-71" not in cast.browser("ben").get(secret.scene).text


def test_a_character_cannot_be_handed_to_someone_who_has_left(cast):
    departures.leave(cast.ben)
    with pytest.raises(ActionError, match="not a"):
        characters.hand_to(cast.gm, cast.ines, cast.ben)


def test_a_new_player_is_told_of_the_wait_and_has_the_whole_time(paced, later):
    later(hours=23)
    characters.hand_to(paced.gm, paced.ines, paced.ben)
    assert subjects(tick()) == ["ana: You no longer play Inés", "ben: It is Inés’s turn"]
    assert has_a_whole_day(paced)


def test_so_are_a_stand_in_and_the_player_who_comes_back(paced, later):
    later(hours=23)
    absences.announce(paced.ana, stand_in=paced.ben)
    [letter] = tick()
    assert "It is Inés’s turn" in letter.body
    later(hours=23)
    absences.come_back(paced.ana)
    assert subjects(tick()) == ["ana: It is Inés’s turn", "ben: You no longer play Inés"]
    assert has_a_whole_day(paced)


def test_a_member_who_joins_again_is_not_late_for_the_time_away(paced, later):
    browser = paced.browser("ana")
    departures.leave(paced.ana)
    tick()
    later(days=9)
    tick()
    page = browser.get(members.invite(paced.gm, "player").get_absolute_url())
    page.press(page.texts("main button")[0])
    assert subjects(tick()) == ["ana: It is Inés’s turn"]
    assert has_a_whole_day(paced)


def test_a_character_who_returns_to_play_has_a_deadline_again(paced, later):
    characters.set_retired(paced.gm, paced.ines, retired=True)
    assert subjects(tick()) == ["gala: Everyone has answered you"]
    later(days=9)
    tick()
    characters.set_retired(paced.gm, paced.ines, retired=False)
    tick()
    assert has_a_whole_day(paced)
    run_out(later, hours=24)
    tick()
    assert Pass.objects.get().character == paced.ines


def test_a_stand_in_who_has_left_is_no_longer_named(cast):
    absences.announce(cast.ana, stand_in=cast.ben)
    departures.leave(cast.ben)
    assert cast.browser("gm").get(cast.url("pace")).texts("#absences li") == ["Ana Away"]


def test_view_as_shows_a_players_pace_and_passes_for_nobody(paced):
    gm = paced.browser("gm")
    action = paced.url("view_as", paced.ana)
    gm.get(paced.url("members")).press("View as", within=f'form[action="{action}"]')
    assert gm.get(paced.url("pace")).texts("#seats") == []
    page = gm.get(paced.scene)
    assert page.texts("#waiting li") == paced.browser("ana").get(paced.scene).texts("#waiting li")
    assert "Nothing was saved" in page.press("Pass (Inés)").text
    assert not Pass.objects.exists()
