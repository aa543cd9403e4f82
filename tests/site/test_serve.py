import socket
import stat

import pytest


def refusal(result):
    assert result.returncode
    assert "Traceback" not in result.stderr
    return result.stderr


def test_an_empty_site_prints_a_link_that_makes_its_administrator_once(site):
    site.shortcuts.clear()
    with site.serving() as unclaimed:
        replaced = unclaimed.setup_link.removeprefix(unclaimed.address)
        assert "no accounts yet" in unclaimed.visitor().get("/").text
    key = (site.data / "secret-key").read_text()
    assert len(key) >= 50

    with site.serving() as served:
        assert "printed a new one" in served.visitor().get(replaced).text
        home = served.claim()
        campaign = home.follow("New campaign").press("Create campaign", {"name": "Weir"})
        assert "could foresee or choose dice" in campaign.follow("Roll log").text
        spent = served.visitor().get(served.setup_link)
        assert (spent.status, "It has been used" in spent.text) == (404, True)

    with site.serving() as restarted:
        assert restarted.setup_link is None
        home.visitor.address = restarted.address
        assert "Weir" in home.visitor.get("/").text
    assert (site.data / "secret-key").read_text() == key
    for path in (site.data, site.data / "secret-key", site.data / "candil.sqlite3"):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077


def test_pages_come_with_their_files_and_without_debugging(site):
    site.migrate()
    served = site.serve(CANDIL_HOSTS="one.test, two.test")
    visitor = served.visitor()
    page = visitor.get("/")
    files = [node.get("src") or node["href"] for node in page.soup.select("[src], link[href]")]
    assert any("htmx" in path for path in files)
    for path in files:
        answer = visitor.get(path)
        assert answer.status == 200
        assert "html" not in answer.response.headers["Content-Type"]
    [styles] = [visitor.get(path).response.content.decode() for path in files if ".css" in path]
    assert (".masthead" in styles, ".hue-teal" in styles, "@import" in styles) == (
        True,
        True,
        False,
    )
    assert "default-src 'self'" in page.response.headers["Content-Security-Policy"]
    assert visitor.get("/nowhere/").texts("h1") == ["Page not found"]
    assert visitor.get("/demo/anyone/").status == 404
    assert served.visitor({"Host": "two.test"}).get("/").status == 200
    stranger = served.visitor({"Host": "three.test"}).get("/")
    assert (stranger.status, "CANDIL_HOSTS" in stranger.text) == (400, True)


COLLECT = """
import os
from django.conf import settings
from candil import assets

settings.STATICFILES_DIRS.append(os.path.abspath("more"))
manifest = settings.DATA / "static" / "staticfiles.json"


def collects():
    before = manifest.stat().st_mtime_ns
    assets.collect_static()
    return manifest.stat().st_mtime_ns != before


print(collects(), collects())
(settings.DATA / "static" / "lamp.svg").unlink()
print(collects())
open("more/new.css", "w").write("b {}")
print(collects())
"""


def test_static_files_are_collected_again_only_when_one_changed_or_was_lost(site):
    site.migrate()
    (site.folder / "more").mkdir()
    (site.folder / "more" / "new.css").write_text("a {}")
    assert site.shell(COLLECT).split() == ["True", "False", "True", "True"]


def test_a_public_address_is_used_in_links_and_makes_cookies_secure(site):
    site.migrate()
    served = site.serve(CANDIL_URL=" https://rpg.test/ ")
    assert served.setup_link.startswith("https://rpg.test/setup/")
    page = served.visitor({"Host": "rpg.test"}).get("/accounts/login/")
    assert "Secure" in page.response.headers["Set-Cookie"]


def test_a_busy_port_is_named_and_changes_nothing(site):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        cause = refusal(site.candil("serve", "--port", str(port)))
    assert f"Cannot listen on 127.0.0.1:{port}: Address already in use" in cause
    assert not site.data.exists()


@pytest.mark.parametrize("port", ["http", "65536", "-1", ""])
def test_a_bad_port_is_refused(site, port):
    assert "is not a port" in refusal(site.candil("serve", f"--port={port}"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CANDIL_URL", "rpg.test"),
        ("CANDIL_URL", "https://rpg.test/candil"),
        ("CANDIL_WORKERS", "0"),
        ("CANDIL_PROXIES", "one"),
        ("CANDIL_ARCHIVE_LIMIT", "plenty"),
        ("CANDIL_OPEN_SIGNUP", "maybe"),
        ("CANDIL_DATA", "/dev/null/data"),
        ("DATABASE_URL", "mysql://ana:hunter2@127.0.0.1/candil"),
        ("EMAIL_URL", "smtp://ana:hunter2/x@127.0.0.1"),
        ("REDIS_URL", "127.0.0.1"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(site, name, value):
    cause = refusal(site.candil("serve", "--port", "0", **{name: value}))
    assert name in cause
    assert "hunter2" not in cause


def test_a_database_that_is_down_stops_the_start(site, dead_port):
    url = f"postgres://127.0.0.1:{dead_port}/candil"
    assert "Cannot use the database" in refusal(site.candil("serve", "--port=0", DATABASE_URL=url))


def test_the_demo_refuses_a_host_that_is_not_loopback(site):
    result = site.candil("serve", "--demo", "--host", "0.0.0.0", "--port", "0")
    assert "loopback only" in refusal(result)


def test_manage_py_makes_an_administrator_who_can_sign_in(site):
    site.shortcuts.clear()
    assert "no issues" in site.manage("check").stdout
    assert "createsuperuser" in site.candil("manage", "--help").stdout
    site.migrate()
    assert site.manage("migrate").returncode == 0

    def create(email):
        arguments = ["--noinput", "--email", email, "--name", "Gala"]
        return site.manage("createsuperuser", *arguments, DJANGO_SUPERUSER_PASSWORD="tallow wick")

    assert create("Gala@Example.org").returncode == 0
    assert "already taken" in refusal(create("GALA@example.org"))
    assert "holds a real site" in refusal(site.candil("serve", "--demo", "--port", "0"))
    served = site.serve()
    assert served.setup_link is None
    assert served.sign_in(password="tallow wick").texts("h1") == ["Home"]
