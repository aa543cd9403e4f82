"""Rolls that an earlier release made, and logged in its own shapes, are mended like any other."""

from pathlib import Path

import pytest
from django.db import transaction

from campaign.archive.transfer.importing import import_archive
from campaign.ledger import download
from campaign.ledger.models import Entry
from campaign.ledger.verify import verify
from campaign.play.board import Board
from campaign.table.models import Viewer
from tests.support.cast import user
from tests.support.desk import error
from tests.support.mending import CONFIRM, leftovers
from tests.support.visitor import Visitor

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("folders")]


@transaction.atomic
def void_all(gm, order):
    """Returns the sheets and the pools that are left, and what the previews said was left over."""
    entries, said = Entry.objects.filter(campaign=gm.campaign).order_by(order), []
    while entry := entries.filter(recipe__isnull=False, mend=None).first():
        page = Visitor(gm.user).get(f"/c/{gm.campaign.slug}/log/{entry.number}/mend/")
        page = page.press("Preview changes", {"how": "void", "reason": "A dream"})
        said += leftovers(page)
        assert not error(page.press(CONFIRM))
    assert verify("".join(download.json_lines(Viewer.of(gm))).splitlines()).entries == len(entries)
    table = Board(gm.campaign).table
    transaction.set_rollback(True)
    return {str(actor.name): actor.sheet for actor in table.actors.values()}, table.world, said


@pytest.mark.parametrize("name", ["d100", "two_d20"])
def test_voiding_them_all_leaves_the_same_table_from_either_end(name):
    path = Path(__file__).with_name("version_1") / f"{name}.zip"
    gm = import_archive(path, user("Kim")).campaign.members.seated().get()
    sheets, world, _said = void_all(gm, "number")
    assert void_all(gm, "-number") == (sheets, world, [])
    assert not any(getattr(s, "wounds", None) or getattr(s, "stress", 0) for s in sheets.values())
