"""The post arrives, its answer does not, and the writer goes back and presses Post again."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_writing import editor
from tests.support.pacing import say

pytestmark = pytest.mark.browser

WORDS = "She bars the door."


def press_post(page):
    page.get_by_role("button", name="Post", exact=True).click()


@pytest.mark.parametrize(("scripts", "answered"), [(True, False), (False, False), (False, True)])
def test_it_is_posted_once(cast, visit, scripts, answered):
    def deliver(route):
        if route.request.method != "POST":
            return route.continue_()
        route.fetch(max_redirects=0)
        return route.fulfill(content_type="text/html", body='<link rel="icon" href="data:,">Lost')

    page = visit(cast.ana, cast.scene, java_script_enabled=scripts)
    editor(page).fill(WORDS)
    page.route("**/scenes/*/", deliver)
    press_post(page)
    expect(page.get_by_text("Lost")).to_be_visible()
    page.unroute("**/scenes/*/")
    if answered:
        say(cast, cast.tomas)
    page.go_back()
    expect(page.locator(".post", has_text=WORDS)).to_be_visible()
    # With scripts the editor is rightly empty, so the words are pasted in again.
    expect(editor(page)).to_have_value("" if scripts else WORDS)
    editor(page).fill(WORDS)
    press_post(page)
    expect(page.get_by_text("You had already posted that")).to_be_visible()
    assert cast.scene.posts.filter(body=WORDS).count() == 1
    expect(editor(page)).to_have_value("")
