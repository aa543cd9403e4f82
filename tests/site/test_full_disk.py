"""The data folder and TMPDIR on a small file system, which the test fills."""

import errno
import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.site.crawl import read_everything
from tests.site.loop import play
from tests.site.test_slow_clients import noise

pytestmark = pytest.mark.mount
FULL = "The server’s disk is full"
WORDS = "She counts the lamps on the far bank."


@pytest.fixture
def small(site):
    """Mounted in a namespace that only the site's commands enter, and that ends with the test."""
    folder = site.folder / "small"
    folder.mkdir()
    script = 'mount -t tmpfs -o size=48m small "$0" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    site.stack.enter_context(holder)
    assert holder.stdout.readline() == b"mounted\n"
    enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
    site.command = [*enter, "env", f"TMPDIR={folder}", *site.command]
    site.data = folder / "data"
    seen = Path(f"/proc/{holder.pid}/root{folder}")

    def fill(leaving=0):
        with (seen / "filler").open("ab", buffering=0) as filler:
            with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):  # noqa: PT012
                while True:
                    filler.write(bytes(2**20))
            filler.truncate(filler.tell() - leaving)

    return SimpleNamespace(fill=fill, empty=(seen / "filler").unlink, data=seen / "data")


def test_a_full_disk_refuses_changes_and_leaves_the_site_readable(site, small, seated):
    shutil.copytree(seated.data, small.data)
    scene = seated.scene
    with site.serving() as served:
        ana, gm = served.sign_in("ana@example.org").visitor, served.sign_in().visitor
        play(ana, gm, scene)
        composer = gm.get(scene).press("Post", {"body": "Nobody has read this yet, @Ana."})
        upload = composer.soup.select_one("[data-upload]")["data-upload"]

        small.fill(leaving=300_000)
        assert FULL in json.loads(ana.upload(upload, noise(30)).html)["error"]
        refusal = ana.upload(scene, noise(900), body=WORDS)
        assert (refusal.status, FULL in refusal.text) == (507, True)
        assert refusal.texts("textarea") == [WORDS]
        assert not [path for path in small.data.glob("uploads/**/*") if path.is_file()]
        refusal = composer.press("Post", {"body": WORDS})
        assert FULL in refusal.text
        assert WORDS in refusal.texts("textarea[name=body]")
        assert served.sign_in("ana@example.org").texts("h1") == ["Home"]

        small.fill()
        for reader in (ana, gm):
            reader.headers = {"Accept-Language": "es"}  # which would be noted in the account
            assert reader.get("/").texts("h1") == ["Inicio"]
            reader.headers = {}
            assert len(read_everything(reader, scene)) > 20
        assert "Nobody has read this yet" in ana.get(scene).text
        refusal = composer.press("Post", {"body": f"{WORDS} Twice."})
        assert FULL in refusal.text
        assert f"{WORDS} Twice." in refusal.texts("textarea")
        health = served.visitor().get("/health")
        assert (health.status, "disk is full" in health.text) == (503, True)
        port = served.address.rpartition(":")[2]
        assert "disk is full" in site.candil("health", "web", "--port", port).stderr

        small.empty()
        assert served.visitor().get("/health").text == "ok"
        posts = ana.get(scene).press("Post", {"body": WORDS}).texts(".post")
        assert sum(WORDS in post for post in posts) == 1
        small.fill()

    restarted = site.serve()
    assert WORDS in restarted.sign_in().visitor.get(scene).text
