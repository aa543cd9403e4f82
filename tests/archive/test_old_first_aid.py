"""A campaign played when failed first aid let a wound go on bleeding.

Inés took 30. Tomás rolled 45 against his First aid of 40, and in ten minutes she lost 2 more.
"""

from pathlib import Path

import pytest

from campaign.archive.transfer.importing import import_archive
from campaign.ledger import download
from campaign.ledger.models import Entry
from campaign.ledger.verify import verify
from campaign.table.models import Viewer
from tests.support.cast import user
from tests.support.visitor import Visitor

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("folders")]


@pytest.fixture
def gm():
    path = Path(__file__).with_name("version_1") / "failed_first_aid.zip"
    return import_archive(path, user("Kim")).campaign.members.seated().get()


def wound(gm):
    return gm.campaign.characters.get(true_name="Inés").sheet_state.wounds["w1"]


def assert_verifies(gm):
    report = verify("".join(download.json_lines(Viewer.of(gm))).splitlines())
    assert report.entries == Entry.objects.filter(campaign=gm.campaign).count()


def treatment(gm):
    number = Entry.objects.get(campaign=gm.campaign, kind="treat").number
    return Visitor(gm.user).get(f"/c/{gm.campaign.slug}/log/{number}/")


def test_its_log_verifies_and_reads_as_it_did(gm):
    assert_verifies(gm)
    assert treatment(gm).texts(".card-result") == ["No better"]
    assert (wound(gm).unhealed, wound(gm).bleeds) == (32, True)


def test_the_failure_can_still_be_corrected(gm):
    values = {"how": "correct", "reason": "A lamp", "modifier-0-value": "+10"}
    page = treatment(gm).follow("Fix roll")
    page = page.press("Preview changes", values | {"modifier-0-reason": "good light"})
    page.press("Confirm fix")
    assert (wound(gm).treated, wound(gm).bleeds) == (True, False)
    assert_verifies(gm)


def test_the_wound_can_still_be_voided(gm):
    number = Entry.objects.get(campaign=gm.campaign, kind="harm").number
    page = Visitor(gm.user).get(f"/c/{gm.campaign.slug}/log/{number}/mend/")
    page = page.press("Preview changes", {"how": "void", "reason": "A dream"})
    page.press("Confirm fix")
    assert gm.campaign.characters.get(true_name="Inés").sheet_state.wounds == {}
    assert_verifies(gm)
