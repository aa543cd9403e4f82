"""The served site with a real PostgreSQL, Redis and SMTP server."""

import email
import email.policy
import re

import psycopg
import pytest

from tests.site.loop import sign_in_and_play
from tests.site.waiting import eventually

CONFIRM = """
from allauth.account.models import EmailAddress
from campaign.table.models import User

user = User.objects.get()
EmailAddress.objects.update_or_create(user=user, email=user.email, defaults={"verified": True})
"""


def ask_for_reset(served):
    page = served.visitor().get("/accounts/login/").follow("Forgot your password?")
    return page.press("Send reset link", {"email": "Gala@example.org"})


def reset_by(served, message):
    link = re.search(r"http://\S+/reset/key/\S+", message.get_content())[0]
    new = {"password1": "tallow and wick", "password2": "tallow and wick"}
    served.visitor().get(link).press("Save password", new)
    return served.sign_in(password="tallow and wick")


@pytest.mark.postgres
def test_a_site_is_set_up_and_played_on_postgresql(site, database_url):
    with site.serving(DATABASE_URL=database_url) as served:
        page = served.claim().follow("New campaign")
        page = page.press("Create campaign", {"name": "Weir"}).follow("New scene")
        page = page.press("Create scene", {"title": "The mill", "body": "Está parado. 🕯"})
        assert page.texts(".post .prose") == ["Está parado. 🕯"]
        assert served.visitor().get(served.setup_link).status == 404
    with psycopg.connect(database_url) as connection:
        assert connection.execute("SELECT count(*) FROM ledger_entry").fetchone() == (1,)
    assert not (site.data / "candil.sqlite3").exists()
    assert site.serve(DATABASE_URL=database_url).setup_link is None


def test_with_redis_down_play_goes_on_and_sign_ins_are_still_limited(site, scene, dead_port):
    served = site.serve(REDIS_URL=f"redis://127.0.0.1:{dead_port}", CANDIL_WORKERS="2")
    sign_in_and_play(served, scene)
    for _attempt in range(5):
        assert "not correct" in served.sign_in(password="a guess").text
    assert "Too many failed" in served.sign_in().text


def test_reset_mail_goes_through_smtp(site, inbox):
    site.migrate()
    served = site.serve(EMAIL_URL=inbox.url, CANDIL_MAIL_FROM="Lamp <lamp@example.org>")
    served.claim()
    site.shell(CONFIRM)
    assert "on its way" in ask_for_reset(served).text
    eventually(lambda: any("/reset/key/" in mail.get_content() for mail in inbox))
    [reset] = (mail for mail in inbox if "/reset/key/" in mail.get_content())
    assert (reset["From"], reset["To"]) == ("Lamp <lamp@example.org>", "gala@example.org")
    assert reset_by(served, reset).texts("h1") == ["Home"]
    assert not (site.data / "mail").exists()


def test_without_smtp_reset_mail_is_saved_in_the_data_folder(site):
    site.migrate()
    served = site.serve()
    assert str(site.data / "mail") in served.lines[-1]
    served.claim()
    ask_for_reset(served)
    eventually(lambda: any(path.stat().st_size for path in site.data.glob("mail/*")))
    [saved] = (site.data / "mail").iterdir()
    message = email.message_from_bytes(saved.read_bytes(), policy=email.policy.default)
    assert reset_by(served, message).texts("h1") == ["Home"]


def test_smtp_being_down_shows_to_the_administrator_and_stops_nobody_signing_up(site, dead_port):
    """Redis is down too, and account mail does not need it."""
    site.migrate()
    down = f"127.0.0.1:{dead_port}"
    served = site.serve(
        EMAIL_URL=f"smtp://{down}", REDIS_URL=f"redis://{down}", CANDIL_OPEN_SIGNUP="yes"
    )
    administrator = served.claim().visitor
    account = {"name": "Ana", "email": "ana@example.org", "password1": "a long password"}
    home = served.visitor().get("/accounts/signup/").press("Create account", account)
    assert home.texts("h1") == ["Home"]
    eventually(
        lambda: "ana@example.org ConnectionRefused" in administrator.get("/admin/mail/").text
    )


def test_the_default_sender_is_at_the_sites_own_host(site, inbox):
    variables = {"EMAIL_URL": inbox.url, "CANDIL_URL": "https://rpg.example.org:8443"}
    site.manage("sendtestemail", "gala@example.org", **variables)
    assert [mail["From"] for mail in inbox] == ["Candil <candil@rpg.example.org>"]
