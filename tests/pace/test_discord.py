"""Against a stand-in for Discord on loopback."""

import json

import pytest

from campaign.pace import discord, dispatch, webhook_address
from campaign.pace.actions import channels
from campaign.pace.models import Announcement, Webhook
from campaign.play.actions import departures, posting
from campaign.table.errors import ActionError
from campaign.table.models import Campaign, Role
from campaign.threads import actions as threads
from campaign.threads.models import Recipients, Voice
from tests.support.discord import CHANNEL, PATH, discord_on_loopback
from tests.support.pacing import fails_unable_to_write, narrate, subjects, tick


@pytest.fixture
def mock(cast, settings):
    with discord_on_loopback() as server:
        settings.WEBHOOK_HOSTS = [server.host]
        page = cast.browser("gm").get(cast.url("pace")).follow("Posts to Discord")
        page = page.press("Connect", {"url": f" {server.url} "})
        assert "Sending." in page.text
        assert "tOk-en" not in page.html
        tick()
        assert "Connected." in status(cast)
        server.requests.clear()
        server.channels.clear()
        yield server


def connect(cast, mock, thread=""):
    page = cast.browser("gm").get(cast.url("discord"))
    return page.press("Replace the webhook", {"url": mock.url, "thread": thread})


def press(cast, button):
    cast.browser("gm").get(cast.url("discord")).press(button)
    tick()


def status(cast):
    return cast.browser("gm").get(cast.url("discord")).texts("#webhook")[0]


def test_only_what_every_member_may_see_is_sent_once_and_in_order(cast, mock):
    narrate(cast, "One. [private=Inés]SECRETO-71[/private]")
    narrate(cast, "SECRETO-72", Recipients.of(cast.ines))
    narrate(cast, "[private=Inés]SECRETO-73[/private]")
    threads.open_scene(cast.gm, "SECRETO-74", "Dark.", Recipients.of(cast.ines))
    removed = narrate(cast, "SECRETO-75")
    for number in range(2, 9):
        narrate(cast, f"Then {number}.")
    dispatch.run()
    posting.remove(cast.gm, removed)
    tick()
    tick()
    assert mock.texts == ["One.", *(f"Then {number}." for number in range(2, 9))]
    assert "SECRETO" not in json.dumps(mock.requests)


def test_a_resolution_is_sent_when_it_is_finished_with_its_roll(cast, mock, dice):
    cast.declare()
    dice.load(cast.gm, 37)
    desk = cast.browser("gm").get("/queue/").press("Roll")
    tick()
    assert mock.texts == ["A breath.\n\nTries: force the door"]
    desk.press("Finish and next", {"narration": "It gives."})
    tick()
    assert len(mock.texts) == 2
    assert all(part in mock.texts[1] for part in ("37", "Success", "It gives."))


def test_nobody_is_pinged_and_typed_text_stays_text(cast, mock):
    narrate(cast, "`@everyone <@123> [a](https://example.org) ||x||`")
    tick()
    [(_path, body)] = mock.requests
    assert body["allowed_mentions"] == {"parse": []}
    assert mock.texts == [r"\@everyone \<\@123\> \[a\](https://example.org) \|\|x\|\|"]


@pytest.mark.parametrize("letter", ["a", "🎲", "|"])
def test_a_long_post_is_cut_to_discords_limits(cast, mock, letter):
    threads.open_scene(cast.gm, "🎲" * 60 + "_" * 60, letter * 9000)
    tick()
    [embed] = mock.requests[0][1]["embeds"]
    title, text = (len(embed[key].encode("utf-16-le")) // 2 for key in ("title", "description"))
    assert (title <= 256, 1900 < text <= 4096, embed["description"][-1]) == (True, True, "…")


@pytest.mark.parametrize(
    ("answer", "sent"),
    [
        ((429, {}, {"retry_after": 30.5}), ["One.", "One.", "Two."]),
        ((429, {"Retry-After": "31"}, "busy"), ["One.", "One.", "Two."]),
        (
            (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "30.5"}, {}),
            ["One.", "Two."],
        ),
    ],
)
def test_it_waits_as_long_as_discord_asks(cast, mock, later, answer, sent):
    mock.answers.append(answer)
    narrate(cast, "One.")
    narrate(cast, "Two.")
    tick()
    later(seconds=30)
    tick()
    assert mock.texts == ["One."]
    later(seconds=1)
    tick()
    assert mock.texts == sent


@pytest.mark.parametrize("answer", [(502, {}, {}), None])
def test_it_tries_again_when_discord_is_down(cast, mock, later, answer, caplog):
    mock.answers.append(answer)
    narrate(cast, "One.")
    tick()
    assert "keep trying" in status(cast)
    later(seconds=5)
    tick()
    assert (mock.texts, Announcement.objects.count()) == (["One."] * 2, 0)
    assert "Connected." in status(cast)
    assert "tOk-en" not in caplog.text


@pytest.mark.parametrize(
    ("code", "told"), [(307, "follows no redirect"), (404, "no longer exists")]
)
def test_a_redirect_or_a_deleted_webhook_stops_it_and_the_gm_is_told(cast, mock, later, code, told):
    mock.answers.append((code, {"Location": f"http://{mock.host}/elsewhere"}, {}))
    narrate(cast)
    tick()
    later(hours=1)
    narrate(cast)
    tick()
    assert len(mock.requests) == 1
    assert told in status(cast)


WARNED = "gala: Discord is not getting the posts"


def test_a_forum_gets_a_thread_for_each_scene(cast, mock):
    mock.is_forum = True
    narrate(cast, "One.")
    cellar = threads.open_scene(cast.gm, "a" + "🎲" * 119, "Dark.")
    tick()
    narrate(cast, "Two.")
    narrate(cast, "Damp.", scene=cellar)
    tick()
    assert {mock.threads[key]: texts for key, texts in mock.channels.items()} == {
        cast.scene.title: ["One.", "Two."],
        "a" + "🎲" * 49: ["Dark.", "Damp."],
    }
    assert "Connected." in status(cast)


@pytest.mark.parametrize("change", ["deleted", "locked", "moved to a text channel"])
def test_posts_still_arrive_when_a_scenes_thread_is_no_longer_there(cast, mock, change):
    mock.is_forum = True
    narrate(cast, "One.")
    tick()
    mock.locked.update(mock.threads) if change == "locked" else mock.threads.clear()
    mock.is_forum = change != "moved to a text channel"
    narrate(cast, "Two.")
    tick()
    assert list(mock.channels.values()) == [["One."], ["Two."]]


@pytest.mark.parametrize("is_forum", [False, True])
@pytest.mark.parametrize(
    "link", ["77", "https://discord.com/channels/1/77", "https://discord.com/channels/1/77/5"]
)
def test_a_thread_that_the_gm_names_gets_everything(cast, mock, is_forum, link):
    mock.is_forum, mock.threads["77"] = is_forum, "Our game"
    connect(cast, mock, link)
    narrate(cast, "One.")
    tick()
    assert (list(mock.channels), mock.channels["77"][1:]) == (["77"], ["One."])


def test_a_threads_link_that_is_not_one_is_refused(cast, mock):
    assert "not a thread’s link" in connect(cast, mock, "general").text


@pytest.mark.parametrize("cause", ["tag", "locked", "blocked"])
def test_a_refusal_is_shown_and_told_once_and_loses_nothing(cast, mock, later, cause):
    mock.is_forum, mock.threads["77"] = True, "Our game"
    mock.needs_tag, mock.is_blocked, mock.locked = True, cause == "blocked", {"77"}
    connect(cast, mock, "77" if cause == "locked" else "")
    narrate(cast, "One.")
    tick()
    told = subjects(tick())
    for _day in range(10):
        later(days=1)
        told += subjects(tick())
    narrate(cast, "Two.")
    assert told + subjects(tick()) == [WARNED]
    code = {"tag": "40067", "locked": "160005", "blocked": "40333"}[cause]
    assert all(part in status(cast) for part in (code, "3 messages are still to be sent"))
    assert "Connected" not in status(cast)
    mock.needs_tag, mock.is_blocked, mock.locked = False, False, set()
    press(cast, "Try again now")
    assert list(mock.channels.values())[-1][-2:] == ["One.", "Two."]
    assert "Discord is not" not in cast.browser("gm").get("/notifications/").text


def test_what_a_deleted_webhook_missed_goes_to_the_next(cast, mock):
    mock.answers.append((404, {}, {"code": 10015, "message": "Unknown Webhook"}))
    for text in ("One.", "Two."):
        narrate(cast, text)
        tick()
    channels.try_again(cast.gm)
    tick()
    assert len(mock.requests) == 1
    connect(cast, mock)
    tick()
    assert mock.channels[CHANNEL][:2] == ["One.", "Two."]


@pytest.mark.parametrize(
    ("button", "then"), [("Try again now", ["Blood."]), ("Skip the refused messages", [])]
)
def test_a_message_that_a_filter_blocks_waits_for_the_gm_and_others_go(cast, mock, button, then):
    mock.banned = "Blood"
    post = narrate(cast, "Blood.")
    narrate(cast, "Two.")
    tick()
    assert subjects(tick()) == [WARNED]
    page = cast.browser("gm").get("/notifications/").follow("Discord is not getting")
    assert "automatic moderation (200000)" in page.text
    assert post.get_absolute_url() in page.html
    mock.banned = None
    press(cast, button)
    assert (mock.channels[CHANNEL], Announcement.objects.count()) == (["Two.", *then], 0)


def test_the_gm_is_notified_once_discord_has_been_down_for_an_hour(cast, mock, later):
    mock.answers += [(503, {}, {})] * 9
    narrate(cast)
    told = []
    for _try in range(8):
        told.append(subjects(tick()))
        later(minutes=15)
    assert told == [[]] * 5 + [[WARNED]] + [[]] * 2


def test_a_burst_never_meets_the_rate_limit(cast, mock, later):
    mock.per_window = 5
    later(seconds=2)
    for number in range(12):
        narrate(cast, f"Post {number}.")
    for sent in (5, 5, 10, 10, 12):
        channels.try_again(cast.gm)
        tick()
        assert len(mock.requests) == len(mock.channels[CHANNEL]) == sent
        later(seconds=1)


@pytest.mark.parametrize(("is_global", "sent"), [(True, 1), (False, 2)])
def test_a_global_limit_stops_other_campaigns_too(cast, mock, later, is_global, sent):
    other = Campaign.objects.create(name="Other", slug="other", system_key="d100")
    narrate(cast)
    dispatch.run()
    gm = other.members.create(user=cast.gm.user, role=Role.GM)
    url = mock.url.replace("123", "456")
    hook = Webhook.objects.create(campaign=other, connected_by=gm, url=url, language="en")
    hook.announcements.create()
    mock.answers.append((429, {}, {"retry_after": 30, "global": is_global}))
    tick()
    assert len(mock.requests) == sent
    later(seconds=30)
    tick()
    assert not Announcement.objects.exists()


def test_a_host_that_the_operator_takes_off_the_list_gets_nothing_more(cast, mock, settings):
    settings.WEBHOOK_HOSTS = []
    narrate(cast)
    tick()
    assert mock.requests == []
    assert "no longer allows" in status(cast)


def test_nothing_is_sent_while_that_could_not_be_recorded(cast, mock):
    narrate(cast, "One.")
    dispatch.run()
    fails_unable_to_write(discord.run)
    tick()
    assert mock.texts == ["One."]


def test_disconnecting_drops_what_was_still_to_be_sent(cast, mock):
    narrate(cast)
    dispatch.run()
    channels.disconnect(cast.gm)
    tick()
    assert mock.requests == []


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (f"https://example.org{PATH}", "only to discord.com"),
        (f"https://discord.com.example.org{PATH}", "only to"),
        (f"https://discord.com@example.org{PATH}", "only to"),
        (f"https://example.org\\@discord.com{PATH}", "only to"),
        (f"https://discord.com:8443{PATH}", "only to"),
        (f"http://discord.com{PATH}", "https://"),
        ("https://discord.com/channels/1/2", "/api/webhooks/"),
        ("https://[", "not a web address"),
    ],
)
def test_an_address_is_refused_by_its_fault(url, cause):
    """Only the text is checked here: nothing is sent."""
    with pytest.raises(ActionError, match=cause):
        webhook_address.clean_url(url)


def test_an_address_keeps_its_thread_and_nothing_else():
    typed = f" HTTPS://Discord.com{PATH}?wait=false&thread_id=9#x\n"
    assert webhook_address.clean_url(typed) == f"https://discord.com{PATH}?thread_id=9"


def test_posts_wait_once_the_gm_who_connected_it_is_removed(cast, mock):
    departures.hand_over(cast.gm, cast.ben, Role.PLAYER)
    posting.publish(cast.ben, cast.scene, "She can still read this.", Voice.NARRATOR)
    tick()
    departures.remove(cast.ben, cast.gm)
    posting.publish(cast.ben, cast.scene, "Not this.", Voice.NARRATOR)
    tick()
    assert mock.texts == ["She can still read this."]

    page = cast.browser("ben").get("/notifications/").follow("Discord is not getting the posts")
    assert "who connected this channel has left" in page.text
    page.press("Replace the webhook", {"url": mock.url})
    tick()
    assert "Not this." in mock.texts
