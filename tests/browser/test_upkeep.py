import pytest
from playwright.sync_api import expect

from campaign.ledger.rekey import rekey
from campaign.table.models import User
from rules.dice import parse
from rules.plain_dice import PlainRoll
from tests.browser.accessibility import violations

pytestmark = pytest.mark.browser


def test_the_browsers_verifier_accepts_a_restore_and_reports_it(cast, visit):
    entry = rekey(cast.campaign, "restore")
    cast.roll(PlainRoll(parse("2d6")))
    page = visit(cast.ana, cast.url("log"))
    page.get_by_role("button", name="Verify log").click()
    expect(page.locator("[data-says=rekey]")).to_be_visible()
    expect(page.locator("[data-says=rekey]")).to_contain_text(f"#{entry.number}")


def test_the_administrators_pages_work_on_a_phone_under_the_csp(cast, visit):
    User.objects.filter(pk=cast.ana.user_id).update(is_superuser=True)
    page = visit(cast.ana, "/admin/", viewport={"width": 390, "height": 800})
    for link in ("Campaigns", "The Weir", "Ben", "Accounts"):
        if link in ("Campaigns", "Accounts"):
            page.get_by_role("button", name="Menu").click()
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(link)
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390
