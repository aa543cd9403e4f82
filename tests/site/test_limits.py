import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from campaign.threads.models import Post
from campaign.views.http import rate_limit
from candil import settings as real
from candil.cache import SharedCache


@pytest.fixture
def clock(settings):
    settings.WRITES_A_MINUTE = real.WRITES_A_MINUTE
    with time_machine.travel(timezone.now(), tick=False) as clock:
        yield clock


def use(member, role, count):
    assert all(
        rate_limit.try_consume(f"{member.user_id}/{role}", real.WRITES_A_MINUTE[role])
        for _ in range(count)
    )


@pytest.mark.parametrize(("name", "role", "limit"), [("ana", "player", 60), ("gm", "gm", 300)])
def test_a_write_past_the_limit_is_refused_and_its_text_kept(cast, clock, name, role, limit):
    use(getattr(cast, name), role, limit - 1)
    assert cast.browser("ben").get(cast.scene).press("Post", {"body": "Ben’s."}).status == 200
    page = cast.browser(name).get(cast.scene).press("Post", {"body": "The last one."})
    refused = page.press("Post", {"body": "One too many."})
    assert (refused.status, refused.response["Retry-After"]) == (429, "60")
    assert f"limit of {limit} changes a minute" in refused.text
    assert "One too many." in refused.texts("textarea")
    assert Post.objects.count() == 3

    clock.shift(timedelta(seconds=61))
    assert "One too many." in refused.press("Post").texts(".post .prose")


def test_a_roll_past_the_limit_throws_no_die(cast, clock):
    cast.declare()
    use(cast.gm, "gm", 300)
    refused = (
        cast.browser("gm")
        .get("/queue/")
        .press("Roll", {"modifier-0-value": "10", "modifier-0-reason": "rotten"})
    )
    assert "limit of 300" in refused.text
    assert "rotten" in refused.html
    assert not cast.rolls.exists()


def test_typing_previewing_and_polling_are_free(cast, clock, settings):
    settings.WRITES_A_MINUTE = {"player": 1}
    ana = cast.browser("ana")
    page = ana.get(cast.scene)

    def look_about():
        path, data = page.filled("Preview", {"body": "*Not yet.*"})
        assert "Not yet." in ana.post(path, data).texts("em")
        assert "Not yet." in ana.post(path, data, headers={"HX-Request": "true"}).texts("em")
        assert ana.post(cast.url("save_draft", cast.scene), data).status < 300
        assert ana.get(cast.url("live", cast.scene)).status < 300

    look_about()
    assert page.press("Post", {"body": "Now."}).status == 200
    look_about()
    sent = ana.get(cast.scene).filled("Post", {"body": "Again."})
    assert "limit of 1 " in ana.post(*sent, headers={"HX-Request": "true"}).text


def test_the_minute_slides_and_refusals_do_not_lengthen_it(clock):
    answers = []
    for _step in range(12):
        answers.append(rate_limit.try_consume("someone", 3))
        clock.shift(timedelta(seconds=11))
    assert answers == [True, True, True, False, False, False] * 2


def test_writers_at_once_share_one_count():
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: rate_limit.try_consume("someone", 60), range(100))) == 60


def test_a_crowded_cache_drops_only_what_has_expired(tmp_path, clock):
    cache = SharedCache(str(tmp_path), {"OPTIONS": {"MAX_ENTRIES": 3}})
    for number in range(20):
        cache.set(number, "counted", timeout=10 if number % 2 else None)
    assert len(cache.get_many(range(20))) == 20
    clock.shift(timedelta(hours=1))
    cache.set("another", "counted")
    assert len(list(tmp_path.glob("*.djcache"))) == 11


def test_turns_of_long_ago_are_swept(tmp_path):
    cache = SharedCache(str(tmp_path), {})
    cache.take_turn("gone", 1, 60)
    os.utime(next(tmp_path.glob("*.turns")), (1, 1))
    cache.take_turn("here", 1, 60)
    cache.set("another", "counted")
    assert len(list(tmp_path.glob("*.turns"))) == 1
    assert not cache.take_turn("here", 1, 60)
