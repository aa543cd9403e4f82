"""Text outside the composer outlives its tab, until the site has it."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from campaign.play.models import Intention
from campaign.threads.models import Post
from tests.browser.test_draft_saving import COPIES
from tests.views.test_reading import heave

pytestmark = pytest.mark.browser

WORDS = "The <b>door</b> gives.\n\n¿Y ahora?"


@pytest.fixture
def desk(cast, visit):
    page = visit(cast.gm, cast.declare())
    narration(page).fill(WORDS)
    return page


def narration(page):
    return page.get_by_label("Narration")


def offer(page):
    return page.get_by_role("group", name="Unsent text")


def reopened(page, address=None):
    address, context = address or page.url, page.context
    page.close()
    page = context.new_page()
    page.goto(address)
    return page


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_a_narration_outlives_its_tab_and_is_forgotten_once_it_is_posted(desk):
    desk = reopened(reopened(desk))
    expect(offer(desk)).to_contain_text("The <b>door</b> gives.")
    desk.get_by_role("button", name="Put it back").click()
    expect(narration(desk)).to_have_value(WORDS)
    desk = reopened(desk)
    expect(offer(desk)).to_have_count(1)
    desk.get_by_role("button", name="Put it back").click()
    press(desk, "Finish with no roll")
    assert Post.objects.latest("pk").body == WORDS
    assert desk.evaluate(COPIES) == 0


def test_putting_it_back_keeps_what_was_typed_since(desk):
    desk = reopened(desk)
    narration(desk).fill("Dust falls.")
    desk.get_by_role("button", name="Put it back").click()
    expect(narration(desk)).to_have_value(f"Dust falls.\n\n{WORDS}")


def test_what_is_discarded_is_not_offered_again(desk):
    desk = reopened(desk)
    desk.get_by_role("button", name="Discard it").click()
    expect(narration(desk)).to_have_value("")
    assert desk.evaluate(COPIES) == 0


def test_a_preview_does_not_count_as_sending(desk):
    press(desk, "Preview")
    expect(offer(desk)).to_have_count(0)
    expect(offer(reopened(desk))).to_contain_text("¿Y ahora?")


def test_a_narration_that_was_saved_with_a_roll_is_not_offered(desk):
    press(desk, "Roll")
    assert desk.evaluate(COPIES) == 0
    expect(narration(reopened(desk))).to_have_value(WORDS)


def test_a_form_that_never_arrived_keeps_its_words(desk):
    address = desk.url
    desk.route("**/*", lambda route: route.fulfill(status=204))
    desk.get_by_role("button", name="Finish with no roll").click()
    desk.unroute("**/*")
    with desk.expect_navigation():  # which redirects, as the form's answer would have
        desk.locator(".masthead a", has_text="Queue").click()
    expect(offer(reopened(desk, address))).to_contain_text("¿Y ahora?")


def test_only_whoever_typed_it_is_offered_it(cast, desk):
    def sign_in(client):
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": origin}
        desk.context.add_cookies([cookie])

    origin = desk.evaluate("location.origin")
    cast.second = cast.seat("Gil", "gm")
    sign_in(cast.browser("second").client)
    desk = reopened(desk)
    expect(narration(desk)).to_have_value("")
    expect(offer(desk)).to_have_count(0)
    sign_in(cast.browser("gm").client)
    expect(offer(reopened(desk))).to_have_count(1)


def test_the_composer_is_left_to_its_drafts(cast, visit):
    page = visit(cast.ana, cast.scene)
    page.locator("#composer [name=body]").fill("She waits.")
    expect(page.locator("#draft")).to_contain_text("Draft saved")
    assert page.evaluate(COPIES) == 0


def tick(page, name):
    page.locator("details.readers").evaluate("box => box.open = true")
    page.locator("details.readers label", has_text=name).click()


def ticked(page):
    return page.locator("details.readers label:has(:checked)")


def test_a_private_narration_comes_back_private(cast, desk):
    tick(desk, "Inés")
    desk = reopened(desk)
    expect(offer(desk)).to_contain_text("It was private.")
    desk.get_by_role("button", name="Put it back").click()
    expect(ticked(desk)).to_have_text(["Inés"])
    press(desk, "Finish with no roll")
    assert "Y ahora" in cast.browser("ana").get(cast.scene).text
    assert "Y ahora" not in cast.browser("ben").get(cast.scene).text


def test_two_texts_with_no_reader_in_common_are_for_the_gms(cast, desk):
    tick(desk, "Inés")
    desk = reopened(desk)
    tick(desk, "Tomás")
    narration(desk).fill("Dust falls.")
    desk.get_by_role("button", name="Put it back").click()
    expect(ticked(desk)).to_have_text(["The GMs"])


def test_sending_back_takes_the_question_and_leaves_the_narration(desk):
    address = desk.url
    desk.get_by_text("Send it back with a question").click()
    desk.get_by_label("Your question").fill("With what?")
    press(desk, "Send back")
    assert desk.evaluate(COPIES) == 1
    notice = offer(reopened(desk, address))
    expect(notice).to_contain_text("¿Y ahora?")
    expect(notice).not_to_contain_text("private")


def test_a_narration_follows_an_intention_that_was_rolled_elsewhere(cast, desk):
    cast.roll(heave(cast.ines), intention=Intention.objects.get())
    desk = reopened(desk)
    desk.get_by_role("button", name="Put it back").click()
    press(desk, "Finish and next")
    assert Post.objects.latest("pk").body == WORDS
    assert desk.evaluate(COPIES) == 0


@pytest.mark.parametrize(("days", "left"), [(89, 1), (91, 0)])
def test_it_is_kept_for_90_days(desk, days, left):
    desk.clock.set_fixed_time(desk.evaluate("Date.now()") / 1000 + days * 24 * 60 * 60)
    desk.goto("/")
    assert desk.evaluate(COPIES) == left
