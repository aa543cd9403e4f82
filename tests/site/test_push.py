"""Pushes from a site that is served for real, to a push service on loopback."""

import zipfile

import pytest

from tests.site.test_background import holding, redis_on
from tests.site.waiting import eventually
from tests.support.loopback import free_port
from tests.support.push import SETTINGS


def arrives(subscription, title):
    eventually(lambda: title in [message["title"] for message in subscription.messages])


def test_a_device_outlives_a_restart_and_the_keys_a_restore(site, scene, push_service, inbox):
    variables = {"CANDIL_PUSH_HOSTS": push_service.host, "EMAIL_URL": inbox.url}
    with site.serving(**variables) as served:
        ana = served.sign_in("ana@example.org").visitor
        phone = push_service.turn_on(ana)
        arrives(phone, "Notifications are on")
        assert site.candil("backup", "night.zip").returncode == 0
    with site.serving(**variables) as served:
        ana.address = served.address
        phone.answering.clear()
        served.sign_in().visitor.get(scene).press("Post", {"body": "The hinges shriek. @Ana"})
        eventually(lambda: phone.requests > 1 and holding(inbox, "The hinges shriek."))
        phone.answering.set()  # the mail did not wait for it
        eventually(lambda: any("The hinges shriek." in each["body"] for each in phone.messages))

    with zipfile.ZipFile(site.folder / "night.zip") as backup:
        assert not any(phone.fields["auth"].encode() in backup.read(n) for n in backup.namelist())
    assert site.candil("restore", "night.zip", "--overwrite").returncode == 0
    ana = site.serve(**variables).sign_in("ana@example.org").visitor
    assert ana.get(SETTINGS).texts("#device-list li") == []
    again = push_service.turn_on(ana)
    assert again.site_key == phone.site_key
    arrives(again, "Notifications are on")


@pytest.mark.redis
def test_a_celery_worker_sends_them(site, scene, push_service, tmp_path):
    port = free_port()
    variables = {"CANDIL_PUSH_HOSTS": push_service.host, "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
    with redis_on(port, tmp_path):
        for command in (["worker", "--processes", "1"], ["beat"]):
            site.start([*site.command, *command], variables, tmp_path / "celery.log")
        ana = site.serve(**variables).sign_in("ana@example.org").visitor
        arrives(push_service.turn_on(ana), "Notifications are on")
