"""The GM sends SECRETO-71 to Ana. Nothing that Ben can fetch or is sent tells him so."""

from difflib import unified_diff
from uuid import UUID

import pytest
import time_machine
from django.utils import timezone

from campaign.pace.actions import channels
from campaign.threads import actions as threads
from campaign.threads.models import Circle, Post, Voice
from tests.secrecy import walk
from tests.secrecy.walk import GET, HTMX, Address, Manner, Walker
from tests.support.cast import key
from tests.support.pacing import tick

SECRET = "SECRETO-71"
FIRST, SECOND = f"{SECRET} is the word, @Ben", f"{SECRET} is still the word, @Ben"
JSON = Manner("JSON", None, {"Accept": "application/json"})
PREVIEW = Manner("preview", {"do": "preview", "speaker": "ooc"}, HTMX)


@pytest.fixture
def cast(cast):
    with time_machine.travel(timezone.now(), tick=False):
        tick()
        cast.feeds = {role: channels.open_feed(getattr(cast, role)) for role in ("ana", "ben")}
        cast.browser("ben").get(cast.scene)
        yield cast


def rain(cast, more=""):
    """The public post, at the same address each time."""
    post = threads.write(cast.gm, cast.scene, f"Rain.{more}", Voice.NARRATOR)
    post.uuid = UUID("11111111-1111-4111-8111-111111111111")
    post.save(update_fields=["uuid"])
    return post


def in_a_post(cast):
    public = rain(cast)
    post = threads.write(cast.gm, cast.scene, FIRST, Voice.NARRATOR, Circle.of(cast.ines))
    threads.edit(cast.gm, post, SECOND)
    return public, post


def in_a_passage(cast):
    post = rain(cast, f" [private=Inés]{FIRST}[/private]")
    threads.edit(cast.gm, post, f"Rain.\n\n[private=Inés]{SECOND}[/private]")
    return post, post


def in_a_scene(cast):
    public = rain(cast)
    post = threads.open_scene(cast.gm, f"Of {SECRET}", FIRST, Circle.of(cast.ines)).posts.get()
    threads.edit(cast.gm, post, SECOND)
    return public, post


def attempts(cast, role, post):
    """The ways to pry, by name: each an address and a manner of asking."""

    def at(route, *arguments, query=""):
        return Address(route, {}, cast.url(route, *arguments) + query)

    return {
        "quote": (at("quote", post), JSON),
        "history": (at("post_history", post), GET),
        "search": (at("search", query=f"?q={SECRET}"), GET),
        "search, loosely": (at("search", query="?q=secreto"), GET),
        "feed": (Address("feed", {}, cast.feeds[role].get_absolute_url()), GET),
    }


def all_of(cast, role, public):
    """Every page about what is public, with what was mailed."""
    letters = [m for m in tick() if m.to == [f"{role}@example.org"]]
    got = {"mail": "\n".join(f"{m.subject}\n{m.body}" for m in letters)}
    walker = Walker(cast, role)
    known = {"post": [public.uuid], "scene": [cast.scene.uuid], "passage": [walk.NO_UUID]}
    places = walk.addresses(**known, number=[0], character=[cast.ines.uuid], member=[cast.ben.uuid])
    places = [a for a in places if "slug" in a.arguments or a.route in ("home", "notifications")]
    got |= {answer.address.path: answer.text for answer in walker.walk(places, [GET])}
    got |= {name: walker.ask(*how).text for name, how in attempts(cast, role, public).items()}
    quoted = Manner("preview", PREVIEW.data | {"body": f"[quote={key(public)}][/quote]"}, HTMX)
    got["preview"] = walker.ask(Address("scene", {}, cast.url("scene", cast.scene)), quoted).text
    return "\n".join(f"{place}\n{text}" for place, text in got.items()).splitlines()


def test_the_other_player_gets_what_he_would_had_nothing_been_sent(cast):
    """That takes in his unread counts, the "last post" lines, and every hit, count and snippet."""
    with walk.undone():
        innocent = all_of(cast, "ben", rain(cast))
    assert any("Rain." in line for line in innocent)
    for send in (in_a_post, in_a_passage, in_a_scene):
        with walk.undone():
            public, _secret = send(cast)
            difference = unified_diff(innocent, all_of(cast, "ben", public), lineterm="", n=1)
            assert "\n".join(difference) == "", send.__name__


@pytest.mark.parametrize("send", [in_a_post, in_a_passage, in_a_scene])
def test_each_way_of_prying_works_for_the_recipient_alone(cast, send):
    public, post = send(cast)
    ana, ben = Walker(cast, "ana"), Walker(cast, "ben")
    for name, how in attempts(cast, "ana", post).items():
        assert "the word" in ana.ask(*how).text, name
    for name, how in attempts(cast, "ben", post).items():
        assert "the word" not in ben.ask(*how).text, name

    hidden = {post.uuid, post.scene.uuid} - {public.uuid, cast.scene.uuid}
    about = [a for a in walk.addresses() if hidden & {*a.arguments.values()}]
    assert bool(about) == (post != public)
    for address in about:
        missing = address.without(hidden)
        got, none = ben.ask(address, GET), ben.ask(missing, GET)
        assert got.status in (404, 405)
        assert got.text.replace(address.path, "") == none.text.replace(missing.path, "")


@pytest.mark.parametrize("send", [in_a_post, in_a_passage])
def test_a_recipient_who_quotes_it_does_not_publish_it(cast, send):
    _public, post = send(cast)
    cast.browser("ana").get(cast.url("quote", post)).press("Post")
    assert SECRET in Post.objects.get(author=cast.ana).body
    assert SECRET not in cast.browser("ben").get(cast.scene).html


def test_quoting_one_s_own_passage_tells_nothing_of_another_s(cast):
    body = f"[private=Inés]{SECRET}[/private] [private=Tomás]Hush.[/private]"
    post = threads.write(cast.gm, cast.scene, body, Voice.NARRATOR)
    quoted = Walker(cast, "ben").ask(*attempts(cast, "ben", post)["quote"]).text
    assert "Hush." in quoted
    assert [mark for mark in (SECRET, "Inés", key(cast.ines)) if mark in quoted] == []
