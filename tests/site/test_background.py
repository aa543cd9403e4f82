"""Background work with real processes: Redis, a Celery worker, beat and an SMTP server."""

import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from aiosmtpd.controller import Controller

from tests.site.conftest import Inbox
from tests.site.loop import play
from tests.site.waiting import eventually
from tests.support.loopback import free_port
from tests.support.smtp import smtp_on_loopback

SET_A_PACE = """
import time_machine
from datetime import timedelta
from django.utils import timezone
from campaign.pace import dispatch, mailing
from campaign.pace.actions import passing, timing
from candil import work
from tests.support.cast import Cast

with time_machine.travel(timezone.now() - timedelta(days=2)):
    cast = Cast()
    timing.set_pace(cast.gm, 24)
    passing.set_standing_orders(cast.ana, cast.ines, "I defend.")
"""
REMIND = """
with time_machine.travel(timezone.now() - timedelta(hours=25)):
    dispatch.run()
"""
MAKE_INES_LATE = SET_A_PACE + REMIND
MAIL_THE_REMINDERS = """
with time_machine.travel(timezone.now() - timedelta(hours=24, minutes=5)):
    mailing.run()
"""
INTENTIONS = "from campaign.play.models import Intention; print(Intention.objects.count())"
LATE_MAIL = [
    "ana@example.org: Time ran out, and Inés follows your standing orders",
    "ben@example.org: Time ran out, and Tomás passed",
    "gala@example.org: Inés has an intention for you to resolve",
]


def headlines(messages):
    return sorted(f"{m['To']}: {m['Subject'].strip()[9:].partition(' · ')[0]}" for m in messages)


def holding(inbox, words):
    return [m for m in inbox if m["To"] == "ana@example.org" and words in m.get_content()]


@contextmanager
def smtp_on(port, inbox):
    server = Controller(inbox, hostname="127.0.0.1", port=port, ready_timeout=60)
    server.start()
    try:
        yield
    finally:
        server.stop()


@contextmanager
def redis_on(port, folder):
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("ready to accept" in line.lower() for line in server.stdout)
            yield
        finally:
            server.kill()


@pytest.mark.redis
def test_play_goes_on_while_redis_or_smtp_is_down_and_mail_follows(site, scene, tmp_path):
    redis_port, smtp_port, inbox = free_port(), free_port(), Inbox()
    variables = {
        "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
        "EMAIL_URL": f"smtp://127.0.0.1:{smtp_port}",
    }
    served, log = site.serve(**variables), tmp_path / "celery.log"
    ana, gm = served.sign_in("ana@example.org").visitor, served.sign_in().visitor
    with redis_on(redis_port, tmp_path):
        for command in (["worker", "--processes", "1"], ["beat"]):
            site.start([*site.command, *command], variables, log)
        play(ana, gm, scene)
        eventually(lambda: "Mail failed: ConnectionRefusedError" in log.read_text())
    with smtp_on(smtp_port, inbox):
        play(ana, gm, scene)
        sent = len(holding(inbox, "The hinges shriek."))
        assert sent <= 1  # by a run that was under way when Redis died

        def resolutions():
            return sum(m.get_content().count("The hinges shriek.") for m in holding(inbox, ""))

        with redis_on(redis_port, tmp_path):
            eventually(lambda: resolutions() >= 2)
        assert site.candil("tick", **variables).returncode == 0
    assert resolutions() == 2
    assert f"{served.address}/c/the-weir/" in holding(inbox, "shriek")[0].get_content()


def test_ticks_at_once_or_in_turn_send_and_enter_everything_once(site, database, inbox):
    variables = {**database, "EMAIL_URL": inbox.url}
    assert "not up to date" in site.candil("tick", **variables).stderr
    site.migrate(**variables)
    site.shell(MAKE_INES_LATE, **variables)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _n: site.candil("tick", **variables), range(3)))
    runs.append(site.candil("tick", **variables))
    assert [(run.returncode, run.stderr) for run in runs] == [(0, "")] * 4
    assert headlines(inbox) == LATE_MAIL
    assert site.shell(INTENTIONS, **variables) == "1"


def test_without_redis_the_server_does_the_work_once_and_saves_the_mail(site):
    site.migrate()
    # A server's jobs run side by side, so its first mail could come before Inés is passed.
    site.shell(MAKE_INES_LATE + MAIL_THE_REMINDERS)

    def saved():
        return "".join(path.read_text() for path in site.data.glob("mail/*"))

    assert saved().count("\nTo: ") == 2
    shutil.rmtree(site.data / "mail")
    with site.serving(CANDIL_WORKERS="3"):
        eventually(lambda: saved().count("\nTo: ") >= 3)
    assert site.candil("tick").returncode == 0
    assert saved().count("\nTo: ") == 3
    assert site.shell(INTENTIONS) == "1"


def test_a_worker_without_redis_says_why_it_is_not_needed(site):
    assert "REDIS_URL is not set" in site.candil("worker").stderr


CONNECT_AND_MENTION = """
from campaign.pace.actions import channels
from tests.support.cast import Cast
from tests.support.pacing import narrate

cast = Cast()
channels.connect(cast.gm, "{url}", "en")
narrate(cast, "@Inés @Tomás @Sol")
"""


@pytest.mark.parametrize("celery", [False, pytest.param(True, marks=pytest.mark.redis)])
def test_a_hung_mail_server_and_a_hung_discord_hold_nothing_else_up(site, request, celery):
    smtp = site.stack.enter_context(smtp_on_loopback(site.folder))
    discord = site.stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    host, smtp.hangs = f"127.0.0.1:{discord.getsockname()[1]}", True
    variables = {
        "EMAIL_URL": smtp.url,
        "SSL_CERT_FILE": smtp.certificate,
        "CANDIL_WEBHOOK_HOSTS": host,
        "REDIS_URL": request.getfixturevalue("redis_url") if celery else "",
    }
    site.migrate()
    served = site.serve(**variables)
    site.shell(CONNECT_AND_MENTION.format(url=f"http://{host}/api/webhooks/1/a"), **variables)
    for command in (["worker", "--processes", "1"], ["beat"]) if celery else ():
        site.start([*site.command, *command], variables, site.folder / "celery.log")
    try:
        discord.settimeout(180)
        with discord.accept()[0]:
            assert smtp.is_hanging.wait(180)
            ana, gm = served.sign_in("ana@example.org").visitor, served.sign_in().visitor
            scene = ana.get("/notifications/").follow("mentioned you").path
            for times in (1, 2):  # long enough for beat to ask for the mail again
                play(ana, gm, scene)
                eventually(lambda n=times: ana.get("/notifications/").text.count("resolved") == n)
            page = served.visitor().get("/accounts/password/reset/")
            page = page.press(page.texts("main form button")[-1], {"email": "ben@example.org"})
            assert "on its way" in page.text
            eventually(lambda: len(smtp.inbox) == 2)
            assert "/reset/key/" in smtp.inbox[1].get_content()
    finally:
        smtp.hangs = False
        discord.close()
    eventually(lambda: holding(smtp.inbox, "The hinges shriek."))
    assert len({mail["Message-ID"] for mail in smtp.inbox}) == len(smtp.inbox)


def test_a_site_that_was_off_for_two_days_passes_nobody(site):
    site.migrate()
    site.shell(SET_A_PACE + "    work.HEARTBEAT.run()\n    work.tick()")
    with site.serving():
        eventually(lambda: "Deadlines have moved" in (site.folder / "stderr").read_text())
    assert site.candil("tick").returncode == 0
    assert site.shell(INTENTIONS) == "0"
    assert not any("Reminder" in path.read_text() for path in site.data.glob("mail/*"))
