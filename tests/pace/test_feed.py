import feedparser
from django.test import Client

from campaign.pace.actions import channels
from campaign.table.models import Member, User
from campaign.threads import actions as threads
from campaign.threads.models import Recipients
from tests.support.pacing import narrate


def fetch(feed, **headers):
    return Client().get(feed.get_absolute_url(), headers=headers)


def test_a_feed_holds_what_its_member_can_read_and_no_more(cast):
    narrate(cast, "A knock. [private=Inés]SECRETO-71[/private]")
    narrate(cast, "SECRETO-72", Recipients.of(cast.ines))
    threads.open_scene(cast.gm, "SECRETO-73", "Dark.", Recipients.of(cast.ines))
    anas, bens = (fetch(channels.open_feed(seat)).content for seat in (cast.ana, cast.ben))
    assert all(f"SECRETO-{number}".encode() in anas for number in (71, 72, 73))
    assert b"SECRETO" not in bens
    assert [entry.summary for entry in feedparser.parse(bens).entries] == [
        "<p>A knock.</p>",
        "<p>The wheel has stopped.</p>",
    ]


def test_what_was_typed_stays_text_in_well_formed_atom(cast):
    threads.open_scene(cast.gm, "<b>¿Qué?</b> \x08🎲", "`<script>` & \x0c\uffff]]>")
    parsed = feedparser.parse(fetch(channels.open_feed(cast.spectator)).content)
    assert (parsed.version, parsed.bozo) == ("atom10", False)
    assert parsed.entries[0].title == "Narrator · <b>¿Qué?</b>  🎲"
    assert parsed.entries[0].summary.startswith("<p><code>&lt;script&gt;</code> &amp;")


def test_a_feed_is_made_and_revoked_from_the_settings(cast):
    page = cast.browser("ana").get("/notifications/settings/").press("Create feed")
    address = page.soup.select_one("input[readonly]")["value"]
    assert Client().get(address).status_code == 200
    page.press("Revoke").press("Create feed")
    assert Client().get(address).status_code == 404


def test_a_feed_ends_with_its_seat_or_its_account(cast):
    anas, bens = channels.open_feed(cast.ana), channels.open_feed(cast.ben)
    Member.objects.filter(pk=cast.ana.pk).update(user=cast.outsider)
    User.objects.filter(pk=cast.ben.user_id).update(is_active=False)
    assert (fetch(anas).status_code, fetch(bens).status_code) == (404, 404)


def test_a_hidden_post_does_not_make_the_feed_look_changed(cast, later):
    feed = channels.open_feed(cast.ben)
    known = {"If-None-Match": fetch(feed)["ETag"]}
    later(hours=1)
    narrate(cast, "SECRETO-71", Recipients.of(cast.ines))
    assert fetch(feed, **known).status_code == 304
    narrate(cast)
    assert fetch(feed, **known).status_code == 200
