"""Text outside the composer is a draft too."""

import pytest
from playwright.sync_api import expect

from campaign.play.models import Intention
from campaign.table.actions import applications
from campaign.table.models.dossiers import Paper, Topic
from campaign.threads.actions import dossiers
from campaign.threads.models import Post
from campaign.threads.models.drafts import Draft
from tests.browser.test_draft_saving import COPIES
from tests.views.scenes.test_reading import heave

pytestmark = pytest.mark.browser

WORDS = "The <b>door</b> gives.\n\n¿Y ahora?"


def state(area):
    return area.locator("xpath=following-sibling::p[contains(@class, 'draft-state')]")


def write(area, text, until="Draft saved"):
    area.fill(text)
    area.page.evaluate("dispatchEvent(new Event('focus'))")  # spares the test the pause
    expect(state(area)).to_contain_text(until)


def unsent():
    return sorted(draft.text for draft in Draft.objects.all() if draft.has_text)


def narration(page):
    return page.get_by_label("Narration", exact=True)


def other_draft(page):
    return page.get_by_role("group", name="Another draft")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def tick(page, name):
    page.locator("details.readers").evaluate("box => box.open = true")
    page.locator("details.readers label", has_text=name).click()


def ticked(page):
    return page.locator("details.readers label:has(:checked)")


@pytest.fixture
def desk(cast, visit):
    return visit(cast.gm, cast.declare())


def test_a_private_narration_follows_its_writer_and_goes_once_it_is_posted(cast, visit, desk):
    tick(desk, "Inés")
    write(narration(desk), WORDS)
    phone = visit(cast.gm, "/drafts/")
    expect(phone.get_by_label("Narration · Queue · The Weir")).to_have_value(WORDS)
    phone.get_by_role("link", name="Continue writing").click()
    expect(narration(phone)).to_have_value(WORDS)
    expect(state(narration(phone))).to_contain_text("This is your unsent draft.")
    expect(ticked(phone)).to_have_text(["Inés"])
    press(phone, "Finish without rolling")
    assert "Y ahora" in cast.browser("ana").get(cast.scene).text
    assert "Y ahora" not in cast.browser("ben").get(cast.scene).text
    assert unsent() == []


def test_words_sent_before_they_were_saved_leave_no_draft(desk):
    narration(desk).fill(WORDS)
    press(desk, "Roll")
    desk.wait_for_function(f"() => {COPIES} === 0")
    expect(narration(desk)).to_have_value(WORDS)
    assert unsent() == []


def test_a_preview_keeps_the_draft_and_discarding_ends_it(desk):
    write(narration(desk), "The door")
    narration(desk).fill(WORDS)
    press(desk, "Preview")
    expect(state(narration(desk))).to_contain_text("Draft saved")
    assert (unsent(), desk.evaluate(COPIES)) == ([WORDS], 0)
    desk.once("dialog", lambda dialog: dialog.accept())
    state(narration(desk)).get_by_role("button", name="Discard this draft").click()
    expect(narration(desk)).to_have_value("")
    expect(state(narration(desk))).to_have_attribute("data-state", "")
    assert unsent() == []


def test_two_devices_keep_both_for_the_readers_that_they_share(cast, visit, desk):
    phone = visit(cast.gm, desk.url)
    phone.wait_for_load_state("networkidle")
    tick(desk, "Inés")
    write(narration(desk), "Rain.")
    tick(phone, "Tomás")
    write(narration(phone), "Snow.", until="choose which draft")
    expect(other_draft(phone)).to_contain_text("Rain.")
    phone.get_by_role("button", name="Keep both").click()
    expect(state(narration(phone))).to_contain_text("Draft saved")
    expect(ticked(phone)).to_have_text(["The GMs"])
    assert unsent() == ["Snow.\n\nRain."]


def test_sending_back_takes_the_question_and_leaves_the_narration(desk):
    write(narration(desk), WORDS)
    desk.get_by_text("Send back with a question").click()
    write(desk.get_by_label("Your question"), "With what?")
    press(desk, "Send back")
    assert unsent() == [WORDS]


def test_a_private_narration_is_not_put_into_a_post_that_was_rolled_in_public(cast, desk):
    tick(desk, "Inés")
    write(narration(desk), WORDS)
    cast.roll(heave(cast.ines), intention=Intention.objects.get())
    desk.reload()
    expect(other_draft(desk).get_by_text("It was private.")).to_be_visible()
    expect(narration(desk)).to_have_value("")
    desk.get_by_role("button", name="Keep the other draft").click()
    press(desk, "Finish and next")
    assert (Post.objects.latest("pk").body, unsent()) == (WORDS, [])


def test_a_restored_draft_is_merged_with_a_newer_change(cast, visit):
    dossiers.write(cast.ana, cast.ines, Topic.NOTES, "One.\n\nTwo.")
    url = cast.url("edit_notes", cast.ines)
    write(visit(cast.ana, url).locator("#id_body"), "One.\n\nDos.")
    dossiers.write(cast.gm, cast.ines, Topic.NOTES, "Uno.\n\nTwo.")
    phone = visit(cast.ana, url)
    expect(state(phone.locator("#id_body"))).to_contain_text("saving merges the two")
    press(phone, "Save")
    assert (Paper.objects.latest("pk").body, unsent()) == ("Uno.\n\nDos.", [])


@pytest.mark.parametrize("scripts", [True, False])
def test_back_keeps_what_was_typed(cast, visit, scripts):
    page = visit(cast.gm, cast.url("new_handout"), java_script_enabled=scripts)
    page.get_by_label("Title").fill("A letter")
    page.locator("#id_body").fill(WORDS)
    with page.expect_navigation():
        page.get_by_role("link", name="Gala").click()
    assert "no-store" in page.go_back().headers["cache-control"]
    expect(page.locator("#id_body")).to_have_value(WORDS)
    expect(page.get_by_label("Title")).to_have_value("A letter")


def test_a_guests_application_stays_in_its_tab(cast, visit):
    cast.campaign.is_public = True
    cast.campaign.save()
    applications.save_listing(cast.gm, pitch="Cold", language="en", players_wanted=1)
    page = visit(None, cast.url("apply"))
    page.get_by_label("Your message").fill(WORDS)
    page.reload()
    expect(page.get_by_label("Your message")).to_have_value(WORDS)
    assert (page.evaluate("localStorage.length"), unsent()) == (0, [])
