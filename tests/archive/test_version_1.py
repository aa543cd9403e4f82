"""Archives of version 1 import whole."""

from pathlib import Path

import pytest

from campaign.archive.transfer.exporting import export
from campaign.archive.transfer.importing import import_archive
from campaign.archive.transfer.parts import PARTS
from tests.support import archives
from tests.support.cast import user
from tests.support.visitor import Visitor

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("folders")]

FIXTURES = Path(__file__).with_name("version_1")


@pytest.mark.parametrize("system", ["d100", "two_d20"])
def test_an_archive_of_version_1_always_imports(system):
    """These files are never made again."""
    imported = import_archive(FIXTURES / f"{system}.zip", user("Kim"))
    gm = imported.campaign.members.seated().get()
    assert (imported.campaign.system_key, imported.altered) == (system, 0)
    assert not imported.campaign.is_copy
    mill = imported.campaign.scenes.get(title="The mill")
    assert "The wheel has stopped." in Visitor(gm.user).get(mill).text
    archives.assert_play_goes_on(gm)


@pytest.mark.parametrize("system", ["d100", "two_d20"])
def test_an_archive_of_version_1_comes_out_whole_as_version_2(system, tmp_path):
    old = archives.contents(FIXTURES / f"{system}.zip")
    export(import_archive(FIXTURES / f"{system}.zip", user("Kim")).campaign, tmp_path / "new.zip")
    new = archives.contents(tmp_path / "new.zip")
    assert [files["manifest.json"]["candil_archive"] for files in (old, new)] == [1, 2]
    new["members.jsonl"].pop()  # the importer's own seat
    for timing in old["timings.jsonl"]:
        timing["deadline"] = None  # it has passed
    for part in PARTS:
        for before, after in zip(old[part.name], new[part.name], strict=True):
            assert {name: after[name] for name in before} == before, part.name
