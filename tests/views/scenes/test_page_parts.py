"""A page with more private posts than one response should hold."""

from uuid import uuid4

import pytest

from campaign.threads.actions import marks
from campaign.threads.models import PAGE_SIZE, Recipients
from campaign.views.scenes import poll, scene_posts
from tests.views.scenes.test_reading import fill, left, narrate

SIZE = 4


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr(scene_posts, "PART_SIZE", SIZE)


def whisper(cast, count):
    return [narrate(cast, f"Whisper {n}.", Recipients.of(cast.ines)) for n in range(count)]


def ids(page):
    return [post["id"] for post in page.soup.select("[data-live=posts] .post")]


def ids_of(posts):
    return [f"post-{post.uuid}" for post in posts]


def test_the_parts_hold_each_post_once_and_are_read_in_order(cast):
    posts, ana = [cast.scene.posts.get(), *whisper(cast, 9)], cast.browser("ana")
    first = ana.get(cast.url("scene", cast.scene) + "?page=1")
    assert (ids(first), left(cast, cast.ana)) == (ids_of(posts[:4]), 6)
    assert not first.soup.select("#composer, #live")
    end = first.follow("Write on the latest page")
    assert (ids(end), left(cast, cast.ana)) == (ids_of(posts[8:]), 6)
    second = end.follow("Your first unread post")
    assert (ids(second), left(cast, cast.ana)) == (ids_of(posts[4:8]), 2)
    assert ids(second.follow("Earlier posts")) == ids(first)
    assert ids(second.follow("Later posts")) == ids(end)
    assert left(cast, cast.ana) == 0


def test_a_link_and_a_reply_lead_to_the_part_with_their_post(cast):
    posts, ana = whisper(cast, 9), cast.browser("ana")
    for post in posts:
        assert f"post-{post.uuid}" in ids(ana.get(post))
    assert ana.get(cast.scene).press("Post", {"body": "Heard."}).texts(".prose")[-1] == "Heard."


def test_the_last_part_leads_to_the_next_page(cast, monkeypatch):
    monkeypatch.setattr(scene_posts, "PART_SIZE", PAGE_SIZE)
    whisper(cast, 2)
    last = fill(cast, PAGE_SIZE)[-1]
    page = cast.browser("ana").get(cast.url("scene", cast.scene) + "?page=1")
    assert ids(page.follow("Later posts").follow("Next page")) == ids_of([last])
    story = page.follow("Story only").follow("Later posts")
    assert story.texts(".post .prose") == ["Beat 22.", "Beat 23."]


def test_other_readers_learn_nothing_from_the_parts(cast):
    marks.read_all(cast.ben)
    ben, address = cast.browser("ben"), cast.url("scene", cast.scene)

    def answers(key):
        queries = ("", "?page=1", "?part=2", "?page=1&part=2", f"?page=1&post={key}")
        pages = [ben.get(address + query) for query in queries]
        return [(page.status, poll.VOLATILE.sub("", page.html)) for page in pages]

    before = answers(uuid4())
    assert [status for status, _html in before] == [200, 200, 404, 404, 200]
    assert answers(whisper(cast, 9)[-1].uuid) == before


@pytest.mark.parametrize("part", ["0", "-1", "x", "999999999"])
def test_a_part_that_does_not_exist_is_not_found(cast, part):
    assert cast.browser("ana").get(f"{cast.url('scene', cast.scene)}?part={part}").status == 404


def test_a_poll_goes_on_from_its_part_and_stops_after_two(cast):
    posts, ana = whisper(cast, 5), cast.browser("ana")
    marks.read_all(cast.ana)
    address = ana.get(cast.scene).soup.select_one("#live")["data-address"] + "&read=1&seen="
    posts += whisper(cast, 8)
    answer = ana.get(address)
    assert (ids(answer), left(cast, cast.ana)) == (ids_of(posts[3:11]), 2)
    assert ids(answer.follow("Later posts")) == ids_of(posts[11:])
