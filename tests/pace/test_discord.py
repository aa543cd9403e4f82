"""Against a mock of Discord on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from campaign.pace import dispatch, webhook_address
from campaign.pace.actions import channels
from campaign.pace.models import Announcement
from campaign.play.actions import posting
from campaign.table.refusal import Refused
from campaign.threads import actions as threads
from campaign.threads.models import Circle
from tests.support.pacing import narrate, tick

PATH = "/api/webhooks/123/tOk-en_1"


class Discord(HTTPServer):
    """Gives the `answers` in turn, and then takes everything."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests, self.answers = [], []
        self.host = f"127.0.0.1:{self.server_port}"

    @property
    def texts(self):
        return [body["embeds"][0]["description"] for _path, body in self.requests]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, body))
        answer = self.server.answers.pop(0) if self.server.answers else (200, {}, {})
        if answer is None:
            return
        status, headers, content = answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mock(cast, settings):
    with Discord() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            settings.WEBHOOK_HOSTS = [server.host]
            page = cast.browser("gm").get(cast.url("pace")).follow("Posts to Discord")
            page = page.press("Connect", {"url": f" http://{server.host}{PATH} "})
            assert "Connected." in page.text
            assert "tOk-en" not in page.html
            tick()
            assert [path for path, _body in server.requests] == [f"{PATH}?wait=true"]
            server.requests.clear()
            yield server
        finally:
            server.shutdown()


def status(cast):
    return cast.browser("gm").get(cast.url("discord")).texts("#webhook")[0]


def test_only_what_every_member_may_see_is_sent_once_and_in_order(cast, mock):
    narrate(cast, "One. [private=Inés]SECRETO-71[/private]")
    narrate(cast, "SECRETO-72", Circle.of(cast.ines))
    narrate(cast, "[private=Inés]SECRETO-73[/private]")
    threads.open_scene(cast.gm, "SECRETO-74", "Dark.", Circle.of(cast.ines))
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


@pytest.mark.parametrize(("code", "told"), [(307, "follows no redirect"), (404, "no longer knows")])
def test_a_redirect_or_a_deleted_webhook_stops_it_and_the_gm_is_told(cast, mock, later, code, told):
    mock.answers.append((code, {"Location": f"http://{mock.host}/elsewhere"}, {}))
    narrate(cast)
    tick()
    later(hours=1)
    narrate(cast)
    tick()
    assert len(mock.requests) == 1
    assert told in status(cast)


def test_a_host_that_the_operator_takes_off_the_list_gets_nothing_more(cast, mock, settings):
    settings.WEBHOOK_HOSTS = []
    narrate(cast)
    tick()
    assert mock.requests == []
    assert "no longer allows" in status(cast)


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
    with pytest.raises(Refused, match=cause):
        webhook_address.checked(url)


def test_an_address_keeps_its_thread_and_nothing_else():
    typed = f" HTTPS://Discord.com{PATH}?wait=false&thread_id=9#x\n"
    assert webhook_address.checked(typed) == f"https://discord.com{PATH}?thread_id=9"
