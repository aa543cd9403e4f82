import pytest
from playwright.sync_api import expect

from rules.plug.actions import LONG_LIST, SHORTLIST
from tests.support.cast import key
from tests.support.fights import fight

pytestmark = pytest.mark.browser


def test_someone_else_lists_every_target_at_once(cast, visit):
    fight(cast, LONG_LIST + 2)
    desk = visit(cast.gm, cast.url("unprompted", cast.scene))
    name = f"round-{key(cast.ines)}"
    desk.locator(f'[name="{name}-move"]').select_option("fire:f1:single")
    target = desk.locator(f'[name="{name}-victim"]')
    expect(target.locator("option")).to_have_count(SHORTLIST + 1)

    target.select_option(label="Someone else…")

    expect(target.locator("option")).to_have_count(LONG_LIST + 2)
    target.select_option(key(cast.tomas))
    expect(desk.locator(f"#odds-{key(cast.ines)}")).to_contain_text("Inés shoots at Tomás")
