"""The GM sends SECRETO-71 to Ana. Nothing that Ben can fetch or is sent tells him so."""

from dataclasses import replace
from datetime import timedelta
from difflib import unified_diff
from uuid import UUID

import pytest
import time_machine
from django.utils import timezone

from campaign.pace import dispatch
from campaign.pace.actions import channels, passing, timing
from campaign.pace.models import Notice
from campaign.play import queue
from campaign.play.actions import posting, resolving
from campaign.play.models import Intention
from campaign.threads import actions as threads
from campaign.threads.models import GMS, Post, Recipients, Voice
from tests.secrecy import walk
from tests.secrecy.walk import GET, HTMX, Address, Manner, Walker
from tests.support.cast import key
from tests.support.pacing import awaited, narrate, subjects, tick
from tests.support.push import give_device, pushed_to

SECRET = "SECRETO-71"
FIRST, SECOND = f"{SECRET} is the word, @Ben", f"{SECRET} is still the word, @Ben"
JSON = Manner("JSON", None, {"Accept": "application/json"})
PREVIEW = Manner("preview", {"do": "preview", "speaker": "ooc"}, HTMX)


@pytest.fixture
def cast(cast):
    with time_machine.travel(timezone.now(), tick=False) as cast.clock:
        tick()
        cast.feeds = {role: channels.open_feed(getattr(cast, role)) for role in ("ana", "ben")}
        cast.browser("ben").get(cast.scene)
        give_device(cast.ana.user)
        give_device(cast.ben.user)
        yield cast


def rain(cast, more=""):
    """The public post, at the same address each time."""
    post = threads.write(cast.gm, cast.scene, f"Rain.{more}", Voice.NARRATOR)
    post.uuid = UUID("11111111-1111-4111-8111-111111111111")
    post.save(update_fields=["uuid"])
    return post


def in_a_post(cast):
    public = rain(cast)
    post = threads.write(cast.gm, cast.scene, FIRST, Voice.NARRATOR, Recipients.of(cast.ines))
    threads.edit(cast.gm, post, SECOND)
    return public, post


def in_a_passage(cast):
    post = rain(cast, f" [private=Inés]{FIRST}[/private]")
    threads.edit(cast.gm, post, f"Rain.\n\n[private=Inés]{SECOND}[/private]")
    return post, post


def in_a_scene(cast):
    public = rain(cast)
    post = threads.open_scene(cast.gm, f"Of {SECRET}", FIRST, Recipients.of(cast.ines)).posts.get()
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
    """Every page about what is public, with what was mailed and pushed."""
    letters = [m for m in tick() if m.to == [f"{role}@example.org"]]
    got = {"mail": "\n".join(f"{m.subject}\n{m.body}" for m in letters)}
    got["pushes"] = pushed_to(getattr(cast, role).user)
    walker = Walker(cast, role)
    known = {"post": [public.uuid], "scene": [cast.scene.uuid], "passage": [walk.NO_UUID]}
    known["intention"] = known["resolution"] = [public.uuid]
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


def miss_the_deadline(cast, *, declaring):
    """Inés's standing orders are entered. Returns her private declaration, and their post."""
    timing.set_pace(cast.gm, 24)
    passing.set_standing_orders(cast.ana, cast.ines, "I keep watch.")
    passing.pass_turn(cast.ben, cast.scene, cast.tomas)
    declared = None
    if declaring:
        tries = posting.Declaration(SECRET)
        declared = posting.publish(cast.ana, cast.scene, "", cast.ines, tries, GMS).intention
    tick()
    cast.clock.shift(timedelta(hours=23))
    tick()
    cast.clock.shift(timedelta(hours=2))
    dispatch.run()
    orders = Post.objects.get(intention__standing=True)
    orders.uuid = UUID("11111111-1111-4111-8111-111111111111")
    orders.save(update_fields=["uuid"])
    Intention.objects.filter(post=orders).update(uuid=orders.uuid)
    return declared, orders


def queued(cast):
    return [each.text for each in queue.waiting_for(cast.gm.user)]


def test_a_deadline_after_a_private_declaration_looks_like_any_other(cast):
    start = timezone.now()
    with walk.undone():
        innocent = all_of(cast, "ben", miss_the_deadline(cast, declaring=False)[1])
        assert queued(cast) == ["I keep watch."]
    assert any("I keep watch." in line for line in innocent)
    cast.clock.move_to(start)
    declared, orders = miss_the_deadline(cast, declaring=True)
    assert queued(cast) == [SECRET]
    for step in (lambda: None, lambda: resolve_in_private(cast, declared)):
        step()
        assert (
            "\n".join(unified_diff(innocent, all_of(cast, "ben", orders), lineterm="", n=1)) == ""
        )
    assert queued(cast) == []


def resolve_in_private(cast, intention):
    resolution_target = replace(
        resolving.ResolutionTarget.of(intention), circle=Recipients.of(cast.ines)
    )
    resolving.finish(cast.gm, resolution_target, f"{SECRET} it is.")


def test_the_gm_has_one_intention_until_the_story_moves_on(cast):
    declared, orders = miss_the_deadline(cast, declaring=True)
    assert subjects(tick()) == ["ana: Time ran out, but what Inés declared in private stands"]
    assert Notice.objects.filter(member=cast.gm, kind=Notice.Kind.REMINDER).count() == 1
    for role in ("gm", "ana"):
        assert "Replaced by a private declaration" in cast.browser(role).get(orders).text
    resolve_in_private(cast, declared)
    tick()
    assert awaited(cast, "gm") == ["Inés", "GM"]
    narrate(cast)
    tick()
    assert (queued(cast), awaited(cast)) == ([], ["Inés", "Tomás"])


def test_the_orders_stand_if_the_private_declaration_is_withdrawn(cast):
    declared, _orders = miss_the_deadline(cast, declaring=True)
    posting.withdraw(cast.ana, declared)
    assert queued(cast) == ["I keep watch."]


@pytest.mark.parametrize(
    ("text", "circle"),
    [(f"@Ana @Ben [private=Inés]{SECRET}[/private]", None), (f"@Ana @Ben {SECRET}", "ines")],
)
def test_a_push_has_private_words_for_their_recipient_alone(cast, text, circle):
    narrate(cast, text, *([Recipients.of(cast.ines)] if circle else []))
    tick()
    bens = pushed_to(cast.ben.user)
    assert SECRET in pushed_to(cast.ana.user)
    assert (SECRET in bens, "mentioned you" in bens) == (False, not circle)
