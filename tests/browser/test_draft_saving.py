import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from campaign.play.actions import posting
from campaign.threads.actions import drafts, scenes
from campaign.threads.models import Post, Recipients
from campaign.threads.models.drafts import Draft
from tests.browser.test_writing import editor, post
from tests.views.composer.test_drafts import LONG

pytestmark = pytest.mark.browser

COPIES = "Object.keys(localStorage).filter((key) => key.startsWith('candil draft')).length"


def settle(page, state):
    """As on coming back to the window, which spares the test the pause."""
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#draft > span").first).to_contain_text(state)


def sign_in(page):
    page.locator("[name=login]").fill("ana@example.org")
    page.locator("[name=password]").fill("a long password")
    page.get_by_role("button", name="Sign in").click()
    expect(editor(page)).to_be_visible()


@pytest.mark.parametrize("scripts", [True, False])
def test_3000_characters_are_back_after_the_sign_in_expired(stormy, scripts):
    page = stormy(java_script_enabled=scripts)
    Session.objects.update(expire_date=timezone.now())
    editor(page).fill(LONG)
    page.get_by_role("button", name="Post", exact=True).click()
    page.locator("main").get_by_role("link", name="Sign in").click()
    sign_in(page)
    expect(editor(page)).to_have_value(LONG)
    expect(page.locator("#rival")).to_be_hidden()
    post(page, "¿Qué? 🎲")
    expect(editor(page)).to_have_value("")
    assert Post.objects.latest("pk").body == LONG


def test_signing_in_in_another_tab_lets_the_page_go_on(stormy):
    page = stormy()
    Session.objects.update(expire_date=timezone.now())
    editor(page).fill("Still here")
    settle(page, "your sign-in has expired")
    with page.expect_popup() as tab:
        page.get_by_role("link", name="Sign in in a new tab").click()
    sign_in(tab.value)
    settle(page, "Draft saved")
    post(page, "Still here")
    assert Draft.objects.get().words == {}


def test_a_lost_connection_and_a_broken_server_lose_nothing(stormy, monkeypatch):
    page = stormy()
    page.context.set_offline(True)
    editor(page).fill("In the tunnel")
    page.get_by_label("What do you try?").fill("listen")
    settle(page, "cannot be reached. Trying again. Your draft is saved in this browser.")
    with monkeypatch.context() as patch:
        patch.setattr(drafts, "save", lambda *arguments: 1 / 0)
        patch.setattr(posting, "publish_locked", lambda *arguments: 1 / 0)
        page.context.set_offline(False)
        page.get_by_role("button", name="Post", exact=True).click()
        expect(page.locator("h1")).to_have_text("Something went wrong")
        page.go_back()
        expect(editor(page)).to_have_value("In the tunnel")
        expect(page.get_by_label("What do you try?")).to_have_value("listen")
    settle(page, "Draft saved")
    assert (Draft.objects.get().words["body"], page.evaluate(COPIES)) == ("In the tunnel", 0)


def test_a_posted_draft_stays_gone_even_on_going_back(cast, visit):
    page = visit(cast.ana, cast.scene)
    editor(page).fill("She wai")
    expect(page.locator("#draft")).to_contain_text("Draft saved")
    page.reload()
    editor(page).fill("She waits.")
    post(page, "She waits.")
    page.wait_for_load_state()
    assert (editor(page).input_value(), page.evaluate(COPIES)) == ("", 0)
    page.go_back()
    expect(editor(page)).to_have_value("")
    assert Draft.objects.get().words == {}


def test_a_draft_follows_its_writer_and_two_devices_keep_both(cast, visit):
    laptop, phone = visit(cast.ana, cast.scene), visit(cast.ana, cast.scene)
    editor(laptop).fill("Rain.")
    settle(laptop, "Draft saved")
    settle(phone, "updated")
    expect(editor(phone)).to_have_value("Rain.")
    editor(phone).fill("Snow.")
    settle(phone, "Draft saved")
    editor(laptop).fill("Hail.")
    settle(laptop, "choose which draft")
    laptop.reload()
    expect(editor(laptop)).to_have_value("Hail.")
    settle(laptop, "choose which draft")
    expect(laptop.get_by_label("The other draft")).to_have_value("Snow.")
    laptop.get_by_role("button", name="Keep both").click()
    expect(editor(laptop)).to_have_value("Hail.\n\nSnow.")
    laptop.wait_for_load_state()
    assert laptop.evaluate(COPIES) == 0


def test_a_post_from_another_device_is_no_obstacle_to_a_new_draft(cast, visit):
    page = visit(cast.ana, cast.scene)
    cast.browser("ana").get(cast.scene).press("Post", {"body": "From her phone."})
    editor(page).fill("Something else.")
    settle(page, "Draft saved")


def test_words_typed_after_the_scene_was_lost_are_among_the_drafts(cast, stormy):
    page = stormy()
    scenes.set_audience(cast.gm, cast.scene, Recipients.of(cast.tomas))
    editor(page).fill("She bars the door.")
    settle(page, "you can no longer write here")
    page.goto("/drafts/")
    expect(page.get_by_label("The mill")).to_have_value("She bars the door.")
    assert page.evaluate(COPIES) == 0
    page.get_by_role("button", name="Discard this draft").click()
    expect(page.get_by_text("You have no drafts.")).to_be_visible()
