from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from campaign.pace.actions import absences, passing, timing
from campaign.pace.models import Timing
from campaign.play.actions import posting
from campaign.play.board import Board
from campaign.play.declarations import OpenDeclarations
from campaign.play.models import Intention, Pass
from campaign.table.models import User
from campaign.threads.actions import events
from campaign.threads.models import GMS, Recipients
from tests.support.desk import declare
from tests.support.pacing import (
    START,
    awaited,
    body_for,
    narrate,
    resolve,
    run_out,
    say,
    state,
    subjects,
    tick,
)

ORDERS = "I defend and stay with the group."


@pytest.fixture
def paced(cast):
    """A day to answer. Inés has standing orders, and Tomás has none."""
    cast.browser("gm").get(cast.url("pace")).follow("Set pace").press("Save", {"hours": "24"})
    page = cast.browser("ana").get(cast.url("pace")).follow("Change (Inés)")
    assert ORDERS in page.press("Save", {"text": ORDERS}).texts("#orders")[0]
    assert tick() == []
    return cast


def in_madrid(cast):
    User.objects.update(time_zone="Europe/Madrid")
    return cast.browser("gm").get(cast.scene).follow("Set a deadline")


def test_a_deadline_is_dated_as_spanish_dates_are(paced, later):
    User.objects.update(language="es")
    later(hours=18)
    assert "mar 2 jun 2026, 12:00 UTC" in body_for("ana", tick())


def test_a_reminder_goes_out_once_and_only_to_whoever_has_not_answered(paced, later):
    say(paced, paced.tomas)
    later(hours=17, minutes=59)
    assert tick() == []
    later(minutes=1)
    letters = tick()
    assert subjects(letters) == ["ana: Reminder: it is Inés’s turn"]
    assert "Deadline: Tue 2 Jun 2026, 12:00 UTC" in letters[0].body
    assert paced.browser("ana").get("/notifications/").texts("#notices b") == [
        "Reminder: it is Inés’s turn"
    ]
    later(hours=1)
    assert tick() == []


def test_at_the_deadline_orders_enter_the_queue_once_others_pass_and_no_die_falls(paced, later):
    entries = paced.entries.count()
    run_out(later, hours=24)
    assert subjects(tick()) == [
        "ana: Time ran out, and Inés follows your standing orders",
        "ben: Time ran out, and Tomás passed",
        "gala: Inés has an intention for you to resolve",
    ]
    later(minutes=5)
    assert tick() == []
    intention = Intention.objects.get()
    assert (intention.text, intention.state, intention.standing) == (ORDERS, "pending", True)
    assert (awaited(paced), paced.entries.count()) == (["GM"], entries)
    page = paced.browser("ben").get(paced.scene)
    assert page.texts(".tries") == [f"Standing orders {ORDERS}"]
    assert "Tomás ran out of time, and passes." in page.text
    assert f"Standing orders {ORDERS}" in paced.browser("gm").get("/queue/").text


def test_a_reminder_does_not_wait_for_the_digest(paced, later):
    paced.browser("ben").get("/notifications/settings/").press("Save", {"mail": "digest"})
    later(hours=18)  # two hours before the digest
    assert "ben: Reminder: it is Tomás’s turn" in subjects(tick())


def test_the_gm_is_reminded_too_and_nothing_is_done_for_them(paced, later):
    paced.declare()
    say(paced, paced.tomas)
    tick()
    later(days=3)
    assert subjects(tick()) == ["gala: Reminder: the players are waiting for you"]
    assert state(paced).of(None).overdue


def test_orders_that_the_player_rewrites_are_their_own_intention(paced, later):
    run_out(later, hours=24)
    tick()
    post = Intention.objects.get().post
    page = paced.browser("ana").get(paced.url("edit_post", post))
    page = page.press("Save", {"intention": "run"})
    assert page.texts(".tries") == ["Tries run"]


def test_each_new_wait_has_its_own_deadline(paced, later):
    run_out(later, hours=24)
    tick()
    later(hours=6)
    resolve(paced, Intention.objects.get())
    tick()
    assert state(paced).of(paced.ines).due == START + timedelta(hours=54)
    run_out(later, hours=24)
    tick()
    assert Intention.objects.count() == 2


def test_a_new_pace_makes_nobody_late_for_the_time_before_it(cast, later):
    later(days=30)
    timing.set_pace(cast.gm, 24)
    assert tick() == []
    assert state(cast).of(cast.ines).due == timezone.now() + timedelta(hours=24)


def test_a_scene_that_is_reopened_starts_its_waits_afresh(paced, later):
    def close(when):
        paced.scene.closed_at = when
        paced.scene.save(update_fields=["closed_at"])
        events.record(events.Kind.MOVED, paced.scene)
        return subjects(tick())

    assert close(timezone.now()) == []
    later(days=30)
    assert tick() == []
    assert close(None) == ["ana: It is Inés’s turn", "ben: It is Tomás’s turn"]
    assert state(paced).of(paced.ines).due == timezone.now() + timedelta(hours=24)


def test_a_pace_that_is_not_enforced_only_shows_who_is_late(paced, later):
    timing.set_pace(paced.gm, 24, enforced=False)
    later(hours=25)
    assert subjects(tick()) == ["ana: Inés is late", "ben: Tomás is late"]
    assert paced.browser("spectator").get(paced.scene).texts("#waiting .late") == ["late"] * 2
    assert not Intention.objects.exists()


def test_orders_for_a_private_post_stay_private(paced, later):
    say(paced, paced.ines)
    timing.set_scene_timing(paced.gm, paced.scene, cast=[paced.ines])
    narrate(paced, "A whisper.", Recipients.of(paced.ines))
    tick()
    run_out(later, hours=24)
    tick()
    assert ORDERS in paced.browser("ana").get(paced.scene).text
    assert ORDERS not in paced.browser("ben").get(paced.scene).text


def test_a_deadline_for_a_round_ends_with_the_round(fight, later):
    page = fight.browser("gm").get(fight.url("time_scene", fight.scene))
    page.press("Save", {"deadline": "2026-06-01T20:00"})
    page = fight.browser("gm").get(fight.url("time_scene", fight.scene))
    assert state(fight).of(fight.ines).due == START + timedelta(hours=8)
    declare(fight, "ben", "dodge")
    fight.browser("gm").get("/queue/").press("Resolve round")
    assert (state(fight).round, state(fight).of(fight.ines).due) == (2, None)
    assert "That round is over" in page.press("Save", {"deadline": "2026-06-01T21:00"}).text
    later(hours=9)
    tick()
    assert not Pass.objects.exists()


def test_standing_orders_count_as_a_declaration_in_an_encounter(fight, later):
    passing.set_standing_orders(fight.ana, fight.ines, ORDERS)
    timing.set_scene_timing(fight.gm, fight.scene, deadline=START + timedelta(hours=2), round=1)
    run_out(later, hours=2)
    tick()
    page = fight.browser("ben").get(fight.scene)
    assert page.texts(".tracker li") == ["Tomás passes", "Inés ✓ has declared"]
    assert ORDERS in fight.browser("gm").get("/queue/").text


def test_a_day_to_answer_is_24_hours_when_the_clocks_go_back(paced, later):
    User.objects.update(time_zone="Europe/Madrid")
    say(paced, paced.ines)
    say(paced, paced.tomas)
    later(datetime(2026, 10, 24, 16, tzinfo=UTC))  # 18:00 in Madrid
    narrate(paced)
    assert "Deadline: Sun 25 Oct 2026, 17:00 CET" in body_for("ana", tick())
    later(hours=23, minutes=59)
    tick()
    assert not Intention.objects.exists()
    later(minutes=1)
    tick()
    assert Intention.objects.count() == 1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-10-25T01:30", "2026-10-24T23:30"),
        ("2026-10-25T02:30", "2026-10-25T01:30"),  # which comes twice
        ("2026-10-25T20:00", "2026-10-25T19:00"),
        ("2027-03-28T03:00", "2027-03-28T01:00"),
    ],
)
def test_a_deadline_is_read_on_the_gms_clock_as_it_will_be_then(cast, typed, meant):
    page = in_madrid(cast).press("Save", {"deadline": typed})
    assert Timing.objects.get().deadline == datetime.fromisoformat(f"{meant}Z")
    assert page.follow("Set a deadline").filled("Save")[1]["deadline"] == [typed]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2027-03-28T02:30", "skip that time"),
        ("2026-06-01T13:59", "already passed"),
        ("9999-12-31T23:59", "Check the year"),
        ("soon", "valid date"),
    ],
)
def test_a_deadline_that_cannot_be_is_refused_and_kept(cast, typed, cause):
    page = in_madrid(cast).press("Save", {"deadline": typed})
    assert cause in page.text
    assert page.filled("Save")[1]["deadline"] == [typed]


def test_an_absence_stops_reminders_and_not_deadlines(paced, later):
    page = paced.browser("ana").get(paced.url("pace")).follow("Add absence")
    page.press("Save absence", {"last": "2026-06-03", "note": "At sea"})
    assert "At sea" in paced.browser("ben").get(paced.url("pace")).texts("#absences")[0]
    assert paced.browser("ben").get(paced.scene).texts("#waiting .tag") == ["away"]
    later(hours=20)
    assert subjects(tick()) == ["ben: Reminder: it is Tomás’s turn"]
    later(hours=4)
    assert not any("ana" in subject for subject in subjects(tick()))
    assert Intention.objects.get().text == ORDERS


def test_a_character_is_lent_for_just_the_days_of_the_absence(cast, later):
    page = cast.browser("ana").get(cast.url("absence"))
    page.press(
        "Save absence", {"first": "2026-06-03", "last": "2026-06-04", "stand_in": cast.ben.uuid}
    )

    def bens():
        return cast.browser("ben").get(cast.scene).texts("#waiting button")

    assert (tick(), bens()) == ([], ["Pass (Tomás)"])
    later(hours=36)
    assert subjects(tick()) == ["ben: Ana is away, and has lent you Inés"]
    assert bens() == ["Pass (Inés)", "Pass (Tomás)"]
    later(days=2)
    tick()
    assert bens() == ["Pass (Tomás)"]


def test_coming_back_early_ends_the_loan(cast):
    absences.announce(cast.ana, stand_in=cast.ben)
    cast.browser("ana").get(cast.url("pace")).press("End my absence")
    cast.ines.refresh_from_db()
    assert cast.ines.stand_in is None


def test_an_absence_cannot_end_before_it_starts(cast):
    page = cast.browser("ana").get(cast.url("absence"))
    page = page.press("Save absence", {"first": "2026-06-09", "last": "2026-06-08", "note": "Fair"})
    assert "cannot be before" in page.text
    assert page.filled("Save absence")[1]["note"] == ["Fair"]


def test_the_overview_shows_who_is_quiet_and_how_long_intentions_wait(cast, later):
    later(days=7)
    for hours in (1, 3, 20):
        intention = cast.declare()
        later(hours=hours)
        resolve(cast, intention)
    cast.declare()
    later(hours=5)
    tick()
    page = cast.browser("gm").get(cast.url("pace"))
    assert page.texts("#backlog") == [
        "1 intention has waited 5 hours. The last 3 typically took 3 hours to be resolved."
    ]
    assert page.texts("#seats li")[0] == (
        "B Ben inactive Has not posted yet. Their turn in 1 scene. Nudge"
    )
    again = cast.browser("gm").get(cast.url("pace"))
    assert "Ben has been nudged." in page.press("Nudge").text
    assert "in the last 12 hours" in again.press("Nudge").text
    assert subjects(tick()) == ["ben: The GM has nudged you to post"]
    assert cast.browser("ana").get(cast.url("pace")).texts("#seats") == []


def test_a_player_is_told_when_standing_orders_would_not_be_followed(paced):
    assert "only shows who is late" not in paced.browser("ana").get(paced.url("pace")).text
    timing.set_pace(paced.gm, 24, enforced=False)
    assert "only shows who is late" in paced.browser("ana").get(paced.url("pace")).text


def test_what_has_just_happened_did_not_take_0_minutes(cast):
    resolve(cast, cast.declare())
    page = cast.browser("gm").get(cast.url("pace"))
    assert "took under a minute" in page.text
    assert "Last posted under a minute ago" in page.text


def test_the_discord_page_leads_back(cast):
    assert cast.browser("gm").get(cast.url("discord")).follow("Back to Pace").texts("h1") == [
        "Pace"
    ]


def test_a_round_takes_a_private_declaration_and_not_the_orders_that_it_replaced(fight, later):
    timing.set_pace(fight.gm, 24)
    passing.set_standing_orders(fight.ana, fight.ines, "I keep watch.")
    tick()
    run_out(later, hours=24)
    tick()
    tries = posting.Declaration("slip away")
    posting.publish(fight.ana, fight.scene, "", fight.ines, tries, GMS)
    outstanding = OpenDeclarations(Board(fight.campaign, fight.scene), None)
    assert [each.text for each in outstanding] == ["slip away"]
