"""Against a push service on loopback, which checks the signature and decrypts."""

from contextlib import nullcontext

import msgspec
import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.accounts.deletion import delete_account
from campaign.pace import dispatch, push_address, push_api, push_sender, push_text, pushing
from campaign.pace.actions import channels, devices
from campaign.pace.models import Absence, Device, Push, PushKey
from campaign.play.actions import departures
from campaign.table.errors import ActionError
from campaign.table.models import User
from campaign.threads import actions as threads
from campaign.threads.actions import marks
from campaign.threads.models import Scene
from campaign.views.pace.devices import device_name
from candil import settings as defaults
from tests.factories import SceneFactory
from tests.support.pacing import fails_unable_to_write, narrate, resolve, say, subjects, tick
from tests.support.push import SETTINGS, encode, real_time

PASSWORD = "a long password"
SEND = push_api.send


@pytest.fixture(scope="session")
def keys():
    return push_api.make_keys()


@pytest.fixture(autouse=True)
def _sent_from_this_process(monkeypatch):
    """A child process takes half a second to start. The tests that are about it put it back."""

    def send(private_key, contact, messages):
        batch = push_api.Batch(private_key, contact, messages, push_api.TIMEOUT)
        with time_machine.travel(real_time()):
            return [push_sender.send(batch, message) for message in messages]

    monkeypatch.setattr(push_api, "send", send)


@pytest.fixture
def ana(cast, keys):
    PushKey.objects.create(pk=PushKey.ONLY, private=keys[0], public=keys[1])
    return cast.browser("ana")


@pytest.fixture
def phone(ana, push_service):
    subscription = push_service.turn_on(ana)
    pushing.run()
    assert subscription.titles() == ["Notifications are on"]
    return subscription


def deliver():
    dispatch.run()
    pushing.run()


def mention(cast, text="Look, @Inés."):
    return say(cast, cast.tomas, text)


def test_her_turn_a_resolution_and_a_mention_reach_her_and_lead_to_them(cast, phone, later):
    intention = cast.declare()
    deliver()
    assert phone.take() == []
    told = resolve(cast, intention, "The door gives.").post
    deliver()
    [resolved] = phone.take()
    assert (resolved["title"], resolved["path"]) == (
        "Your intention was resolved",
        told.catch_up_url,
    )
    assert resolved["body"] == "The Weir · The mill\nIt is Inés’s turn\nThe door gives."
    assert resolved["page"] == cast.scene.get_absolute_url()

    mention(cast, "Look, @Inés. [spoiler]He lies.[/spoiler]")
    deliver()
    [named] = phone.take()
    assert named["title"] == "Tomás mentioned you"
    assert "Look, @Inés" in named["body"]
    assert "He lies" not in named["body"]

    say(cast, cast.ines)
    later(minutes=1)
    narrate(cast)
    deliver()
    [turn] = phone.take()
    assert (turn["title"], turn["path"]) == ("It is Inés’s turn", cast.url("unread", cast.scene))
    deliver()
    assert (phone.take(), Push.objects.count()) == ([], 0)


def test_it_is_in_her_language_and_on_each_of_her_devices_alone(cast, phone, push_service):
    laptop, bens = (push_service.turn_on(cast.browser(role)) for role in ("ana", "ben"))
    deliver()
    assert laptop.titles() == bens.titles() == ["Notifications are on"]
    User.objects.filter(pk=cast.ana.user_id).update(language="es")
    mention(cast)
    deliver()
    [message] = phone.take()
    assert (message["language"], "mencionado" in message["title"]) == ("es", True)
    assert (laptop.take(), bens.take()) == ([message], [])


def test_the_topics_are_mails_but_turning_mail_off_leaves_pushes_on(cast, ana, phone):
    for mail in ("off", "digest"):
        channels.choose_mail(cast.ana.user, mail)
        mention(cast)
        assert subjects(tick()) == []
        pushing.run()
        assert phone.titles() == ["Tomás mentioned you"]
    mention(cast)
    dispatch.run()
    ana.get(SETTINGS).press("Save", {"topics": ["awaited"]})
    pushing.run()
    assert (phone.take(), Push.objects.count()) == ([], 0)


@pytest.mark.parametrize("change", ["removed", "edited", "read", "hidden", "left", "stale"])
def test_what_no_longer_applies_at_sending_is_not_sent(cast, phone, later, change):
    post = mention(cast)
    dispatch.run()
    assert Push.objects.exists()
    {
        "removed": lambda: threads.remove(cast.gm, post),
        "edited": lambda: threads.edit(cast.ben, post, "Look."),
        "read": lambda: marks.read_all(cast.ana),
        "hidden": lambda: Scene.objects.update(audience="gms"),
        "left": lambda: departures.unseat(cast.ana),
        "stale": lambda: later(hours=25),
    }[change]()
    pushing.run()
    assert (phone.requests, Push.objects.count()) == (1, 0)


def test_someone_who_has_gone_away_is_not_told_that_it_is_their_turn(cast, phone):
    SceneFactory(gm=cast.gm)
    dispatch.run()
    assert Push.objects.exists()
    Absence.objects.create(member=cast.ana, user=cast.ana.user, starts_at=timezone.now())
    pushing.run()
    assert phone.take() == []


def test_news_of_many_scenes_is_one_notification(cast, phone):
    for count, titles in [(3, ["It is Inés’s turn"] * 3), (4, ["4 notifications"])]:
        for _each in range(count):
            SceneFactory(gm=cast.gm)
        deliver()
        assert phone.titles() == titles


@pytest.mark.parametrize("letter", ["🕯", "\x01", '"'])
def test_the_longest_message_fits_what_services_take(letter):
    path = f"/c/{'x' * 200}/scenes/{'x' * 36}/unread/"
    longest = push_text.notification(letter * 999, [letter * 9999], path, path)
    assert len(msgspec.json.encode(longest)) <= 3993  # RFC 8291, section 4


@pytest.mark.parametrize("status", [404, 410])
def test_a_gone_subscription_is_dropped(cast, phone, status):
    phone.answers.append((status, {}))
    mention(cast)
    deliver()
    assert (Device.objects.count(), Push.objects.count()) == (0, 0)


def test_a_key_that_is_no_point_is_dropped_and_the_others_go_on(cast, phone, push_service):
    push_service.turn_on(cast.browser("ana"), p256dh=encode(b"\4" + b"\1" * 64))
    mention(cast)
    deliver()
    assert (phone.titles(), Device.objects.count()) == (["Tomás mentioned you"], 1)


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [(503, {}, 5), (429, {"Retry-After": "90"}, 90), (403, {}, 1800)],
)
def test_a_failure_is_shown_and_retried(cast, ana, phone, later, caplog, status, headers, seconds):
    phone.answers.append((status, headers))
    mention(cast)
    deliver()
    page = ana.get(SETTINGS)
    assert str(status) in page.texts("#device-list samp")[0]
    assert str(status) in caplog.text
    assert phone.fields["endpoint"].rpartition("/")[2] not in page.html + caplog.text
    later(seconds=seconds - 1)
    deliver()
    assert phone.take() == []
    later(seconds=1)
    deliver()
    assert phone.titles() == ["Tomás mentioned you"]
    assert ana.get(SETTINGS).texts("#device-list samp") == []


def test_a_redirect_is_not_followed(cast, phone, push_service):
    elsewhere = push_service.subscribe(phone.site_key)
    phone.answers.append((307, {"Location": elsewhere.fields["endpoint"]}))
    mention(cast)
    deliver()
    assert (elsewhere.requests, Device.objects.get().last_error) == (0, "307 Temporary Redirect")


def test_a_service_that_hangs_delays_no_other_and_is_tried_again(
    cast, phone, push_service, monkeypatch
):
    laptop = push_service.turn_on(cast.browser("ana"))
    phone.answering.clear()
    mention(cast)
    with monkeypatch.context() as patch:
        patch.setattr(push_api, "send", SEND)
        patch.setattr(push_api, "TIMEOUT", 2)
        deliver()
    assert laptop.titles() == ["Notifications are on", "Tomás mentioned you"]
    assert [d.last_error for d in Device.objects.order_by("pk")] == ["ReadTimeout", ""]
    assert Push.objects.count() == 1


def test_nothing_is_sent_while_the_outcome_cannot_be_stored(cast, phone):
    mention(cast)
    dispatch.run()
    fails_unable_to_write(pushing.run)
    assert phone.take() == []


def sign_out(cast, ana):
    ana.get("/accounts/logout/").press("Sign out", within="main")


def expire(cast, ana):
    Session.objects.update(expire_date=timezone.now())


def change_the_password_elsewhere(cast, ana):
    cast.ana.user.set_password("another long one")
    cast.ana.user.save()


def change_the_password_here(cast, ana):
    new = {"password1": "another long one", "password2": "another long one"}
    page = ana.get("/accounts/password/change/")
    page = page.press(page.texts("main form button")[-1], new | {"oldpassword": PASSWORD}, "main")
    assert "Notifications are now off on your devices" in page.text


def sign_in_as_another(cast, ana):
    ana.client.force_login(cast.ben.user)


def deactivate(cast, ana):
    User.objects.filter(pk=cast.ana.user_id).update(is_active=False)


def delete_the_account(cast, ana):
    delete_account(cast.ana.user)


def turn_it_off_from_another_device(cast, ana):
    assert "on this device" not in ana.get("/notifications/").text
    cast.browser("ana").get(SETTINGS).press("Turn off")
    assert "Get notifications on this device" in ana.get("/notifications/").text


@pytest.mark.parametrize(
    "ending",
    [
        sign_out,
        expire,
        change_the_password_elsewhere,
        change_the_password_here,
        sign_in_as_another,
        deactivate,
        delete_the_account,
        turn_it_off_from_another_device,
    ],
)
def test_it_ends_with_the_sign_in_even_for_what_was_queued(cast, ana, phone, ending):
    mention(cast)
    dispatch.run()
    ending(cast, ana)
    pushing.run()
    assert (phone.take(), Device.objects.count(), Push.objects.count()) == ([], 0, 0)


def test_tidying_deletes_the_devices_of_ended_sign_ins(cast, ana, phone, push_service):
    change_the_password_elsewhere(cast, ana)
    push_service.turn_on(cast.browser("ben"))
    pushing.delete_old_pushes()
    assert [device.user for device in Device.objects.all()] == [cast.ben.user]


def test_she_sees_tests_and_removes_only_her_own_devices(cast, ana, phone, push_service):
    ben = cast.browser("ben")
    action, fields = ana.get(SETTINGS).filled("Turn off")
    token = ben.get(SETTINGS).filled("Save")[1]["csrfmiddlewaretoken"]
    for do in ("test", "remove"):
        page = ben.post(action, fields | {"csrfmiddlewaretoken": token, "do": do})
        assert page.texts("#device-list li") == []
    assert (Device.objects.count(), Push.objects.count()) == (1, 0)

    again = push_service.turn_on(ana)  # replaces this browser's earlier subscription
    assert again.page.texts("#device-list .tag") == ["this device"]
    deliver()
    page = again.page.press("Send a test")
    deliver()
    assert (phone.take(), len(again.take())) == ([], 2)
    assert page.soup.select("meta[data-subscribed]")
    page = page.press("Turn off")
    assert page.soup.select("meta[data-subscribed], #device-list") == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"endpoint": "https://push.invalid/1"}, "push.invalid, is not one that this site"),
        ({"endpoint": ""}, "cannot be read"),
        ({"p256dh": "AAAA"}, "keys that cannot be used"),
        ({"auth": "\0" * 22}, "keys that cannot be used"),
    ],
)
def test_a_bad_subscription_is_refused_with_its_cause(ana, push_service, changes, cause):
    assert cause in push_service.turn_on(ana, **changes).page.text
    assert not Device.objects.exists()


def test_there_is_a_limit_to_an_accounts_devices(cast, phone, push_service, monkeypatch):
    monkeypatch.setattr(devices, "MOST", 1)
    assert "at most 1 devices" in push_service.turn_on(cast.browser("ana")).page.text


def test_a_host_that_the_operator_takes_off_the_list_is_not_called(cast, ana, phone, settings):
    settings.PUSH_HOSTS = []
    mention(cast)
    deliver()
    assert phone.requests == 1
    assert "This site sends no notifications to devices" in ana.get(SETTINGS).text


@pytest.mark.parametrize(
    ("endpoint", "allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c_d", True),
        ("https://jmt17.google.com/fcm/send/a", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.invalid/a", False),
        ("https://fcm.googleapis.com@push.invalid/a", False),
        ("https://push.invalid\\@fcm.googleapis.com/a", False),
        ("https://push.invalid#.push.apple.com/a", False),
        ("https://notpush.apple.com/a", False),
        ("https://fcm.googleapis.com/a\nb", False),
        ("https://fcm.googleapis.com/" + "a" * 2000, False),
        ("http://127.0.0.1/a", False),
    ],
    ids=lambda value: str(value)[:50],
)
def test_only_the_browsers_services_are_allowed_by_default(settings, endpoint, allowed):
    """The check reads the text, and connects to nothing."""
    settings.PUSH_HOSTS = defaults.PUSH_HOSTS
    with nullcontext() if allowed else pytest.raises(ActionError):
        push_address.check(endpoint)


@pytest.mark.parametrize(
    ("agent", "name"),
    [
        ("(Linux; Android 10; K) AppleWebKit/537 Chrome/130 Mobile Safari/537", "Chrome · Android"),
        (
            "(iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605 Mobile/15E",
            "Safari · iPhone",
        ),
        ("(Windows NT 10.0) AppleWebKit/537 Chrome/130 Safari/537 Edg/130", "Edge · Windows"),
        ("(X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0", "Firefox · Linux"),
        ("<script>", ""),
    ],
)
def test_a_device_is_named_after_its_browser(agent, name):
    assert device_name(agent) == name
