from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.pace import outages
from campaign.pace.actions import timing
from campaign.play.models import Pass
from tests.support.pacing import START, body_for, narrate, say, state, subjects, tick

HOUR = timedelta(hours=1)
REMINDED = ["ana: Reminder: it is Inés’s turn", "ben: Reminder: it is Tomás’s turn"]
BOTH = (outages.server_is_up, outages.work_is_up)


@pytest.fixture(params=["a time to answer", "a date and hour"])
def timed(request, cast):
    """The deadline is 24 hours off, and the site is running."""
    if request.param == "a time to answer":
        timing.set_pace(cast.gm, 24)
    else:
        timing.set_scene_timing(cast.gm, cast.scene, deadline=START + 24 * HOUR)
    start()
    return cast


def start(parts=BOTH):
    for heartbeat in parts:
        heartbeat()
    return tick() if outages.work_is_up in parts else []


def run(later, hours, parts=BOTH):
    """Returns the subjects of the mail that went out."""
    sent = []
    for _hour in range(hours):
        for _step in range(12):
            later(minutes=5)
            for heartbeat in parts:
                heartbeat()
        sent += start(parts)
    return subjects(sent)


def due(cast):
    return state(cast).of(cast.ines).due


@pytest.mark.parametrize("parts", [BOTH, BOTH[::-1]])
def test_deadlines_move_by_an_outage_and_everyone_is_reminded_first(timed, later, parts):
    assert run(later, 10) == []
    later(hours=49)
    assert start(parts) == []
    assert due(timed) == START + 73 * HOUR
    shown = timed.browser("ana").get(timed.scene).soup.select("#waiting time")[1]
    assert (shown["datetime"], shown.text) == ("2026-06-04T13:00:00Z", "in 14 hours")
    assert (run(later, 13), Pass.objects.count()) == (REMINDED, 0)
    run(later, 1)
    assert Pass.objects.count() == 2


@pytest.mark.parametrize("running", BOTH)
def test_either_part_being_down_is_an_outage_and_the_new_deadline_is_told_once(
    timed, later, running
):
    assert run(later, 23) == REMINDED
    assert run(later, 3, [running]) == []
    assert due(timed) == START + 27 * HOUR
    sent = start()
    assert subjects(sent) == REMINDED
    assert "Deadline: Tue 2 Jun 2026, 15:00 UTC" in body_for("ana", sent)
    assert not Pass.objects.exists()


def test_outages_add_up_and_a_restart_is_none(timed, later):
    for hours in (2, 30):
        later(minutes=4)
        start()
        later(hours=hours)
        start()
    assert due(timed) == START + 56 * HOUR


def test_a_wait_that_begins_during_or_after_an_outage_counts_only_what_follows(cast, later):
    timing.set_pace(cast.gm, 24)
    say(cast, cast.ines)
    start()
    later(hours=30)
    narrate(cast)
    later(hours=30)
    start()
    assert due(cast) == timezone.now() + 24 * HOUR
    run(later, 1)
    say(cast, cast.ines)
    narrate(cast)
    assert due(cast) == timezone.now() + 24 * HOUR


def test_a_deadline_that_had_passed_stays(cast, later):
    timing.set_pace(cast.gm, 1, enforced=False)
    start()
    run(later, 2)
    later(hours=49)
    assert (start(), due(cast)) == ([], START + HOUR)


def test_the_time_between_runs_from_cron_is_no_outage(timed, later):
    outages.work_is_by_cron()
    run(later, 2, [outages.server_is_up])
    start()
    assert due(timed) == START + 24 * HOUR


def test_whoever_was_not_reminded_in_time_is_reminded_and_then_has_a_quarter(timed, later):
    """With no heartbeat to go by, as on the first start after an upgrade."""
    later(hours=49)
    sent = tick()
    assert (subjects(sent), due(timed)) == (REMINDED, START + 55 * HOUR)
    assert "Deadline: Wed 3 Jun 2026, 19:00 UTC" in body_for("ana", sent)
    later(hours=5, minutes=59)
    assert (tick(), Pass.objects.count()) == ([], 0)
    later(minutes=1)
    tick()
    assert Pass.objects.count() == 2


def test_a_gms_new_deadline_replaces_that_extension(timed, later):
    later(hours=49)
    tick()
    timing.set_scene_timing(timed.gm, timed.scene, deadline=START + 50 * HOUR)
    assert due(timed) == START + 50 * HOUR


def test_a_restore_does_not_count_as_an_outage_as_well(cast, later):
    timing.set_scene_timing(cast.gm, cast.scene, deadline=START + 100 * HOUR)
    start()
    later(hours=49)
    timing.restart_clocks(START)
    start()
    assert due(cast) == START + 100 * HOUR
