"""Who hears of a reveal, and of a change of seats or characters."""

from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.accounts.deletion import delete_account
from campaign.pace.actions import absences
from campaign.play.actions import characters, departures
from campaign.table.actions import applications, members
from campaign.table.models import Campaign
from campaign.threads.actions import scenes
from campaign.threads.models import PAGE_SIZE, Recipients
from tests.support.pacing import body_for, narrate, say, subjects, tick


@pytest.fixture
def cast(cast):
    """No scene is open, so no mail is about a wait."""
    scenes.close(cast.gm, cast.scene)
    tick()
    return cast


def told():
    """And nobody is told twice."""
    letters = tick()
    assert tick() == []
    assert [m.body.count("-" * 40) for m in letters] == [1] * len(letters)
    return subjects(letters)


def listed(cast, role):
    return cast.browser(role).get("/notifications/").texts("#notices b")


def reveal(cast, route, what, values=None):
    page = cast.browser("gm").get(cast.url(route, what))
    [button] = page.texts("main button[value=everyone]")
    page.press(button, values)


def test_a_revealed_post_is_told_to_its_new_readers_and_a_mention_as_one(cast):
    post = narrate(cast, "It was @Ben.", Recipients.of(cast.ines))
    assert told() == []
    reveal(cast, "reveal_post", post)
    assert told() == ["ben: Narrator mentioned you", "sol: The GM revealed something to you"]


def test_a_revealed_passage_is_mailed_without_the_others(cast):
    post = narrate(cast, "Rain. [private=Inés]A key.[/private] [private]SECRETO-71 @Ben[/private]")
    reveal(cast, "reveal_passage", post.passages.first())
    letters = tick()
    assert subjects(letters)[0] == "ben: The GM revealed something to you"
    assert "A key." in body_for("ben", letters)
    assert "SECRETO-71" not in body_for("ben", letters)


def test_a_revealed_scene_is_one_notice_and_only_while_it_can_be_seen(cast):
    scene = scenes.open_scene(cast.gm, "The loft", "@Ben is missed.", Recipients.of(cast.ines))
    scenes.close(cast.gm, scene)
    scenes.set_audience(cast.gm, scene, Recipients.of(cast.ines, cast.tomas))
    scenes.set_audience(cast.gm, scene, Recipients.of(cast.ines))
    assert told() == []
    scenes.set_audience(cast.gm, scene, Recipients.of(cast.ines, cast.tomas))
    assert "ben: The GM revealed something to you" in subjects(tick())


def test_a_mention_read_ahead_of_the_mark_leaves_the_bell(cast):
    scenes.reopen(cast.gm, cast.scene)
    say(cast, cast.ines)
    post = [say(cast, cast.tomas, f"@Ana, {n}" if n == PAGE_SIZE else "Hm.") for n in range(26)][-1]
    tick()
    ana = cast.browser("ana")
    assert ana.get("/").texts(".bell .count") == ["1"]
    ana.get(post)
    assert ana.get("/").texts(".bell .count") == []


def test_both_players_hear_that_a_character_was_handed_over(cast):
    characters.hand_to(cast.gm, cast.ines, cast.ben)
    assert told() == ["ana: You no longer play Inés", "ben: You now play Inés"]


def test_a_notice_goes_when_its_change_is_undone(cast):
    characters.hand_to(cast.gm, cast.ines, cast.ben)
    tick()
    characters.hand_to(cast.gm, cast.ines, cast.ana)
    tick()
    assert cast.browser("ben").get("/").texts(".bell .count") == ["1"]
    assert listed(cast, "ben") == ["You no longer play Inés"]


def test_the_table_hears_of_a_new_gm(cast):
    page = cast.browser("gm").get(cast.url("hand_over"))
    page.press(page.texts("main button")[0], {"successor": cast.ana.uuid})
    assert told() == ["ana: You are now a GM", "ben: Ana is now a GM"]


def test_a_role_that_is_saved_unchanged_is_no_news(cast):
    members.change_role(cast.gm, cast.ana, "player")
    members.change_role(cast.gm, cast.spectator, "player")
    assert told() == ["sol: You are now a player"]


def test_the_gm_hears_that_a_player_has_left(cast):
    departures.leave(cast.ana)
    departures.leave(cast.spectator)
    assert told() == ["gala: Ana is no longer in the campaign"]


def test_one_who_deletes_their_account_is_not_named(cast):
    delete_account(cast.ana.user)
    assert told() == ["gala: A former member is no longer in the campaign"]


def test_a_removed_member_hears_of_that_alone(cast):
    ana = cast.browser("ana")
    departures.remove(cast.gm, cast.ana, {cast.ines: cast.ben})
    assert told() == ["ana: A GM has removed you from the campaign", "ben: You now play Inés"]
    assert ana.get("/notifications/").texts("#notices b") == [
        "A GM has removed you from the campaign"
    ]


def applied(cast, user):
    Campaign.objects.update(is_public=True)
    applications.save_listing(cast.gm, pitch="Come.", language="en", players_wanted=2)
    application = applications.apply(user, cast.campaign, "May I?")
    assert told() == ["gala: Someone has applied to play"]
    return application


def test_a_declined_applicant_hears_with_the_note(cast):
    applications.decline(cast.gm, applied(cast, cast.outsider), "We are full.")
    assert "We are full." in body_for("otto", tick())
    page = cast.browser("outsider").get("/notifications/")
    assert "We are full." in page.follow("Your application was declined").text


def test_an_accepted_spectator_hears_once(cast):
    applications.accept(cast.gm, applied(cast, cast.spectator.user))
    assert told() == ["sol: Your application was accepted"]


def test_a_topic_that_is_switched_off_is_listed_but_not_mailed(cast):
    page = cast.browser("ben").get("/notifications/settings/")
    page.press("Save", {"topics": ["awaited", "revealed"]})
    characters.hand_to(cast.gm, cast.ines, cast.ben)
    assert told() == ["ana: You no longer play Inés"]
    assert listed(cast, "ben") == ["You now play Inés"]


@pytest.fixture
def lent(cast):
    absences.announce(cast.ana, ends_at=timezone.now() + timedelta(days=3), stand_in=cast.ben)
    assert told() == ["ben: Ana is away, and has lent you Inés"]
    return cast


def test_editing_an_absence_does_not_lend_again(lent):
    page = lent.browser("ana").get(lent.url("absence")).press("Save absence", {"note": "At sea."})
    assert "At sea." in page.text
    assert "Ben stands in" in page.text
    assert told() == []


def test_choosing_another_stand_in_tells_both(lent):
    mar = lent.seat("Mar", "player")
    lent.browser("ana").get(lent.url("absence")).press("Save absence", {"stand_in": mar.uuid})
    assert told() == ["ben: You no longer play Inés", "mar: Ana is away, and has lent you Inés"]


def test_both_hear_when_a_loan_runs_out(lent, later):
    later(days=3)
    assert told() == ["ana: Ben no longer stands in for Inés", "ben: You no longer play Inés"]


def test_a_stand_in_who_goes_away_is_warned_and_so_are_the_player_and_the_gm(lent):
    page = lent.browser("ben").get(lent.url("absence"))
    assert "You stand in for Inés" in page.text
    page.press("Save absence")
    warning = "Nobody is playing Inés, since Ben is away"
    assert told() == [f"ana: {warning}", f"gala: {warning}"]
    lent.browser("ben").get(lent.url("absence")).press("Save absence", {"note": "Ill."})
    assert told() == []


def test_lending_to_someone_who_is_away_is_warned_of(cast):
    absences.announce(cast.ben)
    page = cast.browser("ana").get(cast.url("absence"))
    assert "Ben (also away)" in page.text
    page.press("Save absence", {"stand_in": cast.ben.uuid})
    assert "gala: Nobody is playing Inés, since Ben is away" in told()


def test_the_player_and_the_gm_hear_when_a_stand_in_leaves(lent):
    departures.leave(lent.ben)
    letters = tick()
    assert "Ben no longer stands in for Inés" in body_for("ana", letters)
    assert "Nobody is playing Inés, since Ana is away" in body_for("gala", letters)


def test_the_gm_hears_of_a_loan_that_could_not_begin(cast, later):
    absences.announce(cast.ana, timezone.now() + timedelta(days=1), stand_in=cast.ben)
    departures.leave(cast.ben)
    tick()
    later(days=1)
    assert told() == ["gala: Nobody is playing Inés, since Ana is away"]
