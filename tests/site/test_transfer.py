"""`candil export` and `candil import`, from one database to the other and back."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support import archives

SOUND = Path(__file__).parents[1] / "archive" / "version_1" / "d100.zip"
OPEN = """
from campaign.table.models import User
User.objects.create_user("kim@example.org", name="Kim Núñez")
"""


def said(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.postgres
def test_from_sqlite_to_postgresql_and_back(site, database_url, tmp_path):
    postgres = {"DATABASE_URL": database_url, "CANDIL_DATA": str(tmp_path / "other")}
    for variables in ({}, postgres):
        site.migrate(**variables)
        site.shell(OPEN, **variables)
    said(site.candil("import", SOUND, "--gm", " KIM@example.org"))
    said(site.candil("export", "the-weir", "one.zip"))
    assert "copy" not in said(site.candil("import", "one.zip", "--gm", "kim nunez", **postgres))
    said(site.candil("export", "the-weir", "two.zip", **postgres))
    back = said(site.candil("import", "two.zip", "--gm", "kim@example.org"))
    assert "marked as a copy" in back
    said(site.candil("export", back.split("/c/")[1].split("/")[0], "three.zip"))

    first, last = (archives.contents(tmp_path / name) for name in ("one.zip", "three.zip"))
    for name in ("members.jsonl", "log.jsonl", "margins.jsonl"):
        del last[name][-2:]
    last["campaign.json"]["slug"] = "the-weir"
    assert last.pop("manifest.json")["chain"] == first["manifest.json"]["chain"]
    head = first.pop("manifest.json")["head"]
    assert last == first
    with ZipFile(tmp_path / "three.zip") as archive:
        said(site.candil("verify", archive.extract("log.jsonl", tmp_path), "--head", head))


def test_the_commands_name_what_is_wrong(site, tmp_path):
    site.migrate()
    site.shell(OPEN)
    (tmp_path / "cut.zip").write_bytes(SOUND.read_bytes()[:-100])
    for arguments, cause in [
        (("import", "cut.zip", "--gm", "kim@example.org"), "cut short"),
        (("import", "none.zip", "--gm", "kim@example.org"), "No such file"),
        (("import", SOUND, "--gm", "lou@example.org"), "No active account"),
        (("export", "the-weir", "out.zip"), "No campaign is at /c/the-weir/"),
    ]:
        result = site.candil(*arguments)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert cause in result.stderr
