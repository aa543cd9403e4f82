"""`candil backup`, `restore` and `purge`, as an operator runs them."""

import json
import shutil
import stat
import zipfile

import pytest

from campaign.ledger.verify import verify
from tests.site.loop import play, seat_the_cast
from tests.support.backups import rewritten, tables

TAMPER = """
from django.db import DatabaseError, connection
try:
    connection.cursor().execute("DELETE FROM ledger_entry")
except DatabaseError as error:
    print(error)
"""


def done(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(result):
    assert result.returncode
    assert "Traceback" not in result.stderr
    return result.stderr


@pytest.mark.postgres
def test_the_demo_moves_to_postgresql_and_back_with_every_row(site, database_url):
    site.migrate()
    with site.serving("--demo"):
        (site.data / "uploads").mkdir(exist_ok=True)
        (site.data / "uploads" / "mapa ñ.png").write_bytes(b"\x89 a map")
        done(site.candil("backup", "0.zip"))
    key = (site.data / "secret-key").read_text()
    for number, variables in enumerate([{"DATABASE_URL": database_url}, {}]):
        shutil.rmtree(site.data)
        done(site.candil("restore", f"{number}.zip", **variables))
        assert "append-only" in site.shell(TAMPER, **variables)
        done(site.candil("backup", f"{number + 1}.zip", **variables))
    assert (site.data / "secret-key").read_text() != key
    assert (site.data / "uploads" / "mapa ñ.png").read_bytes() == b"\x89 a map"
    assert stat.S_IMODE((site.folder / "2.zip").stat().st_mode) == 0o600

    first, last = tables(site.folder / "0.zip"), tables(site.folder / "2.zip")
    chains, entries = first.pop("ledger_chain"), first.pop("ledger_entry")
    assert len(entries) > 50
    del first["pace_uptime"]  # a restore forgets it
    for name in ("pace_pace", "pace_timing"):
        for before, after in zip(first[name], last[name], strict=True):
            assert before.pop("set_at") < after.pop("set_at")
    for before, after in zip(first["pace_preference"], last["pace_preference"], strict=False):
        assert before.pop("token") != after.pop("token")
    del last["pace_preference"][len(first["pace_preference"]) :]  # made on telling members
    last["pace_notice"] = [row for row in last["pace_notice"] if row["kind"] != "restored"]
    assert {name: last[name] for name in first} == first
    assert last["ledger_entry"][: len(entries)] == entries
    assert [row["type"] for row in last["ledger_entry"][len(entries) :]] == ["rekey"] * 2 * len(
        chains
    )
    assert not [chain for chain in chains if chain["next_secret"] in json.dumps(last)]


def test_a_restore_replaces_a_site_only_when_asked_and_play_goes_on(site, database):
    def candil(*arguments):
        return site.candil(*arguments, **database)

    site.migrate(**database)
    with site.serving(**database) as served:
        scene = seat_the_cast(site, **database)
        ana, gm = served.sign_in("ana@example.org").visitor, served.sign_in().visitor
        play(ana, gm, scene)
        done(candil("backup", "night.zip"))
        play(ana, gm, scene)
    (site.data / "uploads").mkdir(exist_ok=True)
    (site.data / "uploads" / "later.png").write_bytes(b"later")
    assert "already holds data" in refusal(candil("restore", "night.zip"))

    # Sound as a file, so it fails only when the tables have been dropped and filled.
    def orphan(files, manifest):
        files["tables/table_user.jsonl"] = b""
        manifest["tables"]["table_user"]["rows"] = 0

    broken = rewritten(site.folder / "night.zip", orphan)
    assert "is damaged" in refusal(candil("restore", broken, "--overwrite"))
    assert (site.data / "uploads" / "later.png").exists()

    said = done(candil("restore", "night.zip", "--overwrite"))
    *_earlier, replaced = sorted((site.data / "backups").iterdir())
    assert str(replaced) in said
    assert [row["type"] for row in tables(replaced)["ledger_entry"]].count("roll") == 2
    assert not (site.data / "uploads" / "later.png").exists()

    served = site.serve(**database)
    ana = served.sign_in("ana@example.org").visitor
    assert len(play(ana, served.sign_in().visitor, scene).soup.select(".roll")) == 2
    assert ana.get("/c/the-weir/search/?q=hinges").texts("mark") == ["hinges"] * 2
    assert "restored from a copy" in ana.get("/c/the-weir/log/").text
    assert len(verify(ana.get("/c/the-weir/log/rolls.jsonl").html.splitlines()).rekeys) == 1


LINKS = """
from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from campaign.pace import notifying
from campaign.pace.actions import channels
from campaign.table.actions import members
from campaign.table.models import Member

gm = Member.objects.get(role="gm")
new = EmailAddress.objects.create(user=gm.user, email="gala@example.net")
print(members.invite(gm, "gm").get_absolute_url(), channels.open_feed(gm).get_absolute_url())
print(f"/unsubscribe/{notifying.preference_of(gm.user).token}/")
print(f"/accounts/confirm-email/{EmailConfirmationHMAC(new).key}/")
print(f"/accounts/password/reset/key/{gm.user_id}-{default_token_generator.make_token(gm.user)}/")
"""


def test_a_restore_ends_links_and_sessions_and_says_so(site, scene):
    def working(served):
        pages = [served.visitor().get(link) for link in links]
        return [page.status == 200 and "has expired" not in page.text for page in pages]

    with site.serving() as served:
        ana, links = served.sign_in("ana@example.org").visitor, site.shell(LINKS).split()
        assert working(served) == [True] * 5
        done(site.candil("backup", "night.zip"))
    key = (site.data / "secret-key").read_bytes()
    with zipfile.ZipFile(site.folder / "night.zip", "a") as archive:
        assert "secret-key" not in archive.namelist()
        archive.writestr("secret-key", key)  # as earlier versions did
    assert "no longer work" in done(site.candil("restore", "night.zip", "--overwrite"))
    served = site.serve()
    assert working(served) == [False] * 5
    ana.address = served.address
    assert not ana.get("/").texts(".me")
    notices = served.sign_in("ana@example.org").visitor.get("/notifications/")
    assert "Invitation links and feed addresses no longer work" in notices.text


def test_sqlite_is_backed_up_before_an_upgrade_and_that_backup_mends_a_ruined_file(site, scene):
    done(site.candil("manage", "migrate", "threads", "0001"))
    with site.serving() as served:
        [saved] = (site.data / "backups").iterdir()
        assert served.lines[1].endswith(str(saved))
    with zipfile.ZipFile(saved) as archive:
        assert "0002_search_index" not in archive.read("manifest.json").decode()

    (site.data / "uploads").mkdir(exist_ok=True)
    (site.data / "uploads" / "kept.png").write_bytes(b"kept")
    (site.data / "candil.sqlite3").write_bytes(b"ruined" * 1000)
    done(site.candil("restore", saved, "--overwrite"))
    assert (site.data / "uploads" / "kept.png").exists()
    with site.serving() as served:
        ana = served.sign_in("ana@example.org").visitor
        assert "The wheel has stopped." in ana.get(scene).text
        assert ana.get("/c/the-weir/search/?q=wheel").texts("mark") == ["wheel"]
    [ruins] = set((site.data / "backups").iterdir()) - {saved}
    assert (ruins / "candil.sqlite3").read_bytes() == b"ruined" * 1000

    site.shell(
        "from django.db.migrations.recorder import MigrationRecorder as R;"
        "R.Migration.objects.create(app='table', name='9999_later')"
    )
    assert "newer Candil" in refusal(site.candil("serve", "--port", "0"))


def test_a_slip_of_the_hand_costs_nothing_and_a_purge_asks_first(site):
    assert "There is no site" in refusal(site.candil("backup", "night.zip"))
    site.migrate()
    served = site.serve()
    scene = seat_the_cast(site)
    (site.folder / "night.zip").write_text("last night’s")
    assert "night.zip exists" in refusal(site.candil("backup", "night.zip"))
    assert "No such file" in refusal(site.candil("backup", "nowhere/night.zip"))
    assert "Stop it first" in refusal(site.candil("restore", "night.zip", "--overwrite"))

    ana = served.sign_in("ana@example.org").visitor
    assert "No campaign" in refusal(site.candil("purge", "the-wier"))
    assert "Nothing was removed" in refusal(site.candil("purge", "the-weir", say="y"))
    assert ana.get(scene).status == 200
    done(site.candil("purge", "the-weir", say="the-weir"))
    assert ana.get(scene).status == 404
