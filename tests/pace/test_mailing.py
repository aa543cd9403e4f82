"""Against a real SMTP server, over STARTTLS and with a password."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.mail import get_connection
from django.db import connection
from django.utils import timezone

from campaign.pace import dispatch, mailing
from campaign.pace.actions import channels
from campaign.pace.models import Mail, Notice
from campaign.table.models import User
from tests.support.pacing import fails_unable_to_write, narrate, tick
from tests.support.smtp import PASSWORD, USER, smtp_on_loopback
from tests.support.visitor import Visitor


@pytest.fixture
def smtp(cast, settings, tmp_path, monkeypatch):
    """Otto, who plays nowhere, is the administrator."""
    User.objects.filter(email="otto@example.org").update(is_superuser=True)
    with smtp_on_loopback(tmp_path) as server:
        monkeypatch.setenv("SSL_CERT_FILE", server.certificate)
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = USER, PASSWORD
        settings.EMAIL_USE_TLS = True
        yield server


def admin(cast):
    return cast.browser("outsider").get("/admin/mail/")


def ask_for_reset():
    page = Visitor().get("/accounts/password/reset/")
    return page.press(page.texts("main form button")[-1], {"email": "ana@example.org"})


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("MAIL", "550 5.1.1 No such user"),
        ("MAIL", "451 4.3.0 Try later"),
        ("RCPT", "504 5.5.2 <candil@localhost>: Sender address rejected: need a full address"),
        ("RCPT", "530 Authentication required"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 5.4.5 Daily sending quota exceeded"),
        ("RCPT", "550 5.1.1 <candil@localhost>: Sender address rejected: User unknown"),
        ("RCPT", "553 5.1.8 Domain does not exist"),
        ("RCPT", "552 5.2.2 Mailbox full"),
        ("RCPT", "450 4.1.1 User unknown, for now"),
        ("RCPT", "421 Closing"),
        ("DATA", "554 Message rejected"),
    ],
)
def test_the_sites_own_fault_is_kept_shown_and_logged(cast, smtp, later, caplog, command, reply):
    smtp.replies[command] = reply
    narrate(cast, "@Tomás, SECRETO-71")
    tick()
    assert reply[:3] in caplog.text
    later(days=30)
    tick()
    page = cast.browser("outsider").get("/").follow("See why")
    assert f"ben@example.org {reply}" in page.texts("#waiting li")[0]
    assert "SECRETO" not in page.html
    smtp.replies.clear()
    page.press("Try again now")
    tick()
    tick()
    assert ["SECRETO-71" in mail.get_content() for mail in smtp.inbox] == [True]
    assert "See why" not in cast.browser("outsider").get("/").text


def test_nobody_else_sees_the_queue(cast, smtp):
    smtp.replies["DATA"] = "554 No"
    narrate(cast, "@Tomás")
    tick()
    assert cast.browser("gm").get("/admin/mail/").status == 404
    assert "See why" not in cast.browser("gm").get("/").text


@pytest.mark.parametrize(
    "reply",
    [
        "550 5.1.1 <sender@example.org>: Recipient address rejected",
        "556 5.1.10 Null MX",
        "550 5.2.1 Disabled",
        "550 No such user here",
    ],
)
def test_a_bad_recipient_is_final_and_is_shown_to_them_too(cast, smtp, later, caplog, reply):
    smtp.replies["RCPT"] = reply
    for _post in range(2):
        narrate(cast, "@Tomás")
        tick()
    smtp.replies.clear()
    mailing.try_again()
    later(days=2)
    tick()
    assert smtp.inbox == []
    assert "@example.org" not in caplog.text
    [row] = admin(cast).texts("#bounced li")
    assert f"ben@example.org {reply}" in row
    assert reply in cast.browser("ben").get("/notifications/settings/").text
    assert reply not in cast.browser("ana").get("/notifications/settings/").text
    narrate(cast, "@Tomás")
    tick()
    assert (len(smtp.inbox), admin(cast).texts("#bounced li")) == (1, [])


@pytest.mark.parametrize(
    ("reply", "unit", "waits"),
    [
        ("451 Busy", "seconds", [5, 10, 20, 40, 80, 160, 320, 640, 900, 900]),
        ("554 Spam", "hours", [0.5, 1, 2, 4, 8, 16, 24, 24]),
    ],
)
def test_it_is_tried_again_ever_less_often(cast, smtp, later, reply, unit, waits):
    smtp.replies["DATA"] = reply
    narrate(cast, "@Tomás")
    for tries, wait in enumerate(waits, 1):
        tick()
        due = timezone.now() + timedelta(**{unit: wait})
        later(due - timedelta(seconds=1))
        mailing.run()
        assert smtp.sign_ins == tries
        later(due)


def test_a_mail_that_is_refused_holds_up_no_other(cast, smtp):
    smtp.replies["DATA"] = "554 Spam"
    narrate(cast, "@Tomás, one.")
    tick()
    smtp.replies.clear()
    narrate(cast, "@Tomás, two.")
    tick()
    [mail] = smtp.inbox
    assert ("one." in mail.get_content(), "two." in mail.get_content()) == (False, True)


def test_a_wrong_password_is_tried_once_for_all_the_mail(cast, smtp):
    smtp.password = "another"
    narrate(cast, "@Tomás @Inés @Sol")
    tick()
    page = admin(cast)
    assert (smtp.sign_ins, ["535" in row for row in page.texts("#waiting li")]) == (1, [True] * 3)
    assert PASSWORD not in page.html


def test_a_server_that_cannot_prove_who_it_is_gets_no_password(cast, smtp, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    narrate(cast, "@Tomás")
    tick()
    assert (smtp.sign_ins, "certificate verify failed" in admin(cast).text) == (0, True)


def test_waiting_mail_is_not_sent_to_someone_who_unsubscribes(cast, smtp, later):
    smtp.replies["DATA"] = "451 Busy"
    narrate(cast, "@Tomás")
    tick()
    smtp.replies.clear()
    channels.choose_mail(cast.ben.user, "off")
    later(minutes=1)
    tick()
    assert (smtp.inbox, Mail.objects.count()) == ([], 0)


def test_a_server_that_hangs_up_after_taking_a_mail_gets_no_copy(cast, smtp, later):
    smtp.replies["QUIT"] = ""
    narrate(cast, "@Tomás")
    tick()
    later(hours=1)
    tick()
    assert len(smtp.inbox) == 1


def test_the_server_has_the_ten_minutes_that_rfc_5321_gives_it(smtp):
    with get_connection() as backend:
        assert backend.connection.sock.gettimeout() >= 600


def test_a_mail_whose_answer_was_lost_keeps_its_message_id(cast, smtp, later, settings):
    smtp.hangs, settings.EMAIL_TIMEOUT = True, 0.5
    narrate(cast, "@Tomás")
    while not smtp.inbox:
        later(hours=1)
        tick()
    assert "timed out" in admin(cast).text
    smtp.hangs, settings.EMAIL_TIMEOUT = False, 60
    later(hours=1)
    tick()
    assert (len(smtp.inbox), len({mail["Message-ID"] for mail in smtp.inbox})) == (2, 1)


@pytest.mark.django_db(transaction=True)
def test_while_a_slow_server_has_a_mail_other_work_goes_on_and_sends_no_copy(cast, smtp, later):
    def send():
        mailing.run()
        connection.close()

    smtp.hangs = True
    narrate(cast, "@Tomás")
    dispatch.run()
    with ThreadPoolExecutor() as pool:
        sending = pool.submit(send)
        try:
            assert smtp.is_hanging.wait(60)
            later(minutes=9)
            narrate(cast, "@Inés")
            tick()
            assert Notice.objects.filter(kind="mentioned").count() == 2
            assert "has not answered yet" in admin(cast).text
        finally:
            smtp.hangs = False
        sending.result()
    tick()
    assert [mail["To"] for mail in smtp.inbox] == ["ben@example.org", "ana@example.org"]


def test_a_reset_waits_for_no_server_is_kept_and_its_link_is_not_shown(cast, smtp, later):
    assert "on its way" in ask_for_reset().text
    assert smtp.sign_ins == 0
    link = next(word for word in Mail.objects.get().body.split() if "/reset/key/" in word)
    smtp.replies["DATA"] = f"554 <b>{link} is listed"
    tick()
    page = admin(cast)
    assert ("554 <b>http" in page.text, "/reset/key/" in page.html) == (True, False)
    smtp.replies.clear()
    later(minutes=30)
    tick()
    assert ([link in mail.get_content() for mail in smtp.inbox], Mail.objects.count()) == (
        [True],
        0,
    )


def test_nothing_is_sent_while_that_could_not_be_recorded(cast, smtp):
    ask_for_reset()
    fails_unable_to_write(mailing.send_account_mail)
    tick()
    assert len(smtp.inbox) == 1
