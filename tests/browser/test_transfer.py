import pytest
from playwright.sync_api import expect

from campaign.archive import jobs
from campaign.archive.models import Job
from candil.purge import purge
from tests.browser.accessibility import violations

pytestmark = pytest.mark.browser


def follow_the_job(page, words):
    """The page learns each step by itself."""
    expect(page.get_by_label("Waiting to start")).to_be_visible()
    Job.objects.update(claim=Job.objects.get().uuid, percent=40)
    expect(page.get_by_role("progressbar", name=f"{words}: 40%")).to_have_attribute("value", "40")
    assert violations(page) == []
    jobs.run()


def test_a_campaign_leaves_in_a_file_comes_back_and_is_claimed(cast, visit, tmp_path):
    page = visit(cast.gm, cast.url("export"), viewport={"width": 390, "height": 800})
    page.get_by_role("button", name="Start export").click()
    follow_the_job(page, "Exporting")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download export").click()
    download.value.save_as(tmp_path / "saved.zip")
    purge(cast.campaign)

    page.goto("/import/")
    page.get_by_label("Archive").set_input_files(tmp_path / "saved.zip")
    page.get_by_role("button", name="Import campaign").click()
    follow_the_job(page, "Checking and importing")
    expect(page.get_by_text("The Weir has been imported")).to_be_visible()
    assert violations(page) == []
    page.get_by_role("link", name="Invite the members back").click()
    seat = page.locator(".seats li", has_text="Ana")
    seat.get_by_role("button", name="Create link").click()

    ana = visit(cast.ana, seat.locator("input[readonly]").input_value())
    ana.get_by_role("button", name="Claim posts and characters").click()
    ana.get_by_role("link", name="Roll log").click()
    ana.get_by_role("button", name="Verify log").click()
    expect(ana.locator("[data-says=rekey]")).to_be_visible()
    assert cast.ana.user.memberships.get().characters.get().name == "Inés"
