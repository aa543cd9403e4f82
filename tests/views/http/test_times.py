from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from campaign.threads.models import Post
from campaign.views.templatetags.times import relative_time
from tests.views.scenes.test_reading import narrate


def write_across_the_change_of_clocks(cast):
    for hour, post in enumerate([narrate(cast, "Before."), narrate(cast, "After.")]):
        moment = datetime(2026, 10, 25, hour, 30, tzinfo=UTC)
        Post.objects.filter(pk=post.pk).update(created_at=moment)


def reporting(cast, role, zone):
    browser = cast.browser(role)
    browser.client.cookies["zone"] = zone
    return browser


@pytest.mark.parametrize("route", ["scene", "live"])
def test_the_repeated_hour_is_told_apart_in_madrid(cast, route):
    write_across_the_change_of_clocks(cast)
    page = reporting(cast, "ana", "Europe/Madrid").get(cast.url(route, cast.scene))
    times = page.soup.select(".post time")[1:]
    assert [(time["datetime"], time.text) for time in times] == [
        ("2026-10-25T00:30:00Z", "25 Oct 2026, 02:30 CEST"),
        ("2026-10-25T01:30:00Z", "25 Oct 2026, 02:30 CET"),
    ]


def test_the_first_report_stands_until_the_profile_says_otherwise(cast):
    write_across_the_change_of_clocks(cast)
    reporting(cast, "ana", "Asia/Calcutta").get("/")
    abroad = reporting(cast, "ana", "America/Lima")
    assert abroad.get(cast.scene).texts(".post time")[-1] == "25 Oct 2026, 07:00"
    abroad.get("/account/").press("Save")
    assert abroad.get(cast.scene).texts(".post time")[-1] == "25 Oct 2026, 07:00"
    abroad.get("/account/").press("Save", {"time_zone": "Asia/Tokyo"})
    assert abroad.get(cast.scene).texts(".post time")[-1] == "25 Oct 2026, 10:30"
    abroad.get("/account/").press("Save", {"time_zone": ""})
    assert abroad.get(cast.scene).texts(".post time")[-1] == "24 Oct 2026, 20:30"


@pytest.mark.parametrize("zone", ["", "Mars/Olympus", "../zones", "Europe", "localtime"])
def test_an_unknown_zone_leaves_times_in_utc_and_says_so(cast, zone):
    write_across_the_change_of_clocks(cast)
    page = reporting(cast, "ana", zone).get(cast.scene)
    assert page.texts(".post time[data-utc]")[-1] == "25 Oct 2026, 01:30 UTC"
    cast.ana.user.refresh_from_db()
    assert cast.ana.user.time_zone == ""


def test_a_month_has_no_capital_in_spanish(cast):
    write_across_the_change_of_clocks(cast)
    page = reporting(cast, "ana", "Asia/Tokyo").get(cast.scene, headers={"Accept-Language": "es"})
    assert page.texts(".post time")[-1] == "25 oct 2026, 10:30"


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(0, "1 minute ago"), (-59.5, "59 minutes ago"), (-200, "3 hours ago"), (3000, "in 2 days")],
)
def test_a_relative_time_is_rounded_down(minutes, words):
    assert f">{words}</time>" in relative_time(timezone.now() + timedelta(minutes=minutes))
