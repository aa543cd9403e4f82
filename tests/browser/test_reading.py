"""A scene as a player reads it on a phone, in both systems and both languages."""

import pytest
from playwright.sync_api import expect

from campaign.play.actions import resolving
from campaign.threads.actions import marks
from campaign.threads.models.marks import ReadMark
from tests.browser.accessibility import faults
from tests.browser.test_live import poll
from tests.support.pacing import tick
from tests.support.rounds import NARRATION, three_against_three
from tests.views.scenes.test_reading import fill, heave, narrate

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 844}
SHEET = {"en": "Sheet", "es": "Ficha"}


def speak(member, language):
    member.user.language = language
    member.user.save()


def assert_story_comes_first(post):
    story, rolls = (post.locator(part).bounding_box() for part in (".prose", ".rolls"))
    assert story["y"] + story["height"] <= rolls["y"]
    assert rolls["height"] <= 400
    expect(post.locator(".roll:not(.bookkeeping)")).to_have_count(6)
    expect(post.locator(".roll.tone-bad")).to_have_count(3)
    cut = "all => all.filter((each) => each.scrollHeight > each.clientHeight + 2).length"
    assert post.locator(".roll-results").evaluate_all(cut) == 0


def assert_wounds_are_one_tap_away(page, language):
    wound = page.locator("#side .wound").first
    for share in (0, 0.5, 1):
        page.evaluate("share => scrollTo(0, share * document.documentElement.scrollHeight)", share)
        place = page.evaluate("scrollY")
        expect(wound).to_be_hidden()
        page.locator(".bottom-bar").get_by_role("button", name=SHEET[language]).tap()
        expect(wound).to_be_in_viewport(ratio=1)
        page.keyboard.press("Escape")
        assert page.evaluate("scrollY") == place


@pytest.mark.parametrize("game", ["cast", "crew"])
def test_a_round_on_a_phone(request, game, dice, visit):
    table = request.getfixturevalue(game)
    fill(table, 6)
    told = three_against_three(table, dice)
    page = visit(table.ana, table.scene, viewport=PHONE, has_touch=True, is_mobile=True)
    for language in SHEET:
        speak(table.ana, language)
        marks.read_all(table.ana, table.scene)
        first = narrate(table, "Smoke drifts. " * 80)
        narrate(table, "@Inés, the door gives. " * 60)
        tick()
        for start, link in (("/notifications/", "a[href*=until]"), ("/", "a[href$='/unread/']")):
            ReadMark.objects.filter(member=table.ana).update(position=first.position - 1)
            page.goto(start)
            with page.expect_navigation():
                page.locator(f"main {link}").first.tap()
            landed = page.locator(f".divider + #post-{first.uuid}")
            expect(landed.locator("header")).to_be_in_viewport(ratio=1)
            assert landed.bounding_box()["y"] < 150
        post = page.locator(f"#post-{told.uuid}")
        expect(post.locator(".prose")).to_have_text(NARRATION)
        assert_story_comes_first(post)
        assert_wounds_are_one_tap_away(page, language)
    page.locator(".bottom-bar").get_by_role("button").tap()
    assert faults(page) == []


def test_an_opened_roll_stays_open_as_its_post_grows(cast, visit):
    resolution = cast.roll(heave(cast.ines))
    page = visit(cast.ben, cast.scene)
    page.locator(".roll > summary").press("Enter")
    card = page.locator(".roll .card")
    expect(card).to_contain_text("60 Body")

    resuming = resolving.ResolutionTarget.resuming
    cast.finish(resolving.roll(cast.gm, resuming(resolution), [heave(cast.tomas)]), "It gives.")
    poll(page)

    expect(page.locator(".post").last).to_contain_text("It gives.")
    expect(page.locator(".roll")).to_have_count(2)
    expect(page.locator(".roll[open]")).to_contain_text("Inés · Body")
    expect(card).to_be_visible()


def test_rolls_and_the_sheet_open_without_javascript(cast, visit):
    cast.finish(cast.roll(heave(cast.ines)))
    page = visit(cast.ana, cast.scene, viewport=PHONE, java_script_enabled=False)
    page.get_by_role("button", name="Sheet").click()
    expect(page.locator("#side .brief").first).to_be_in_viewport()
    page.get_by_role("button", name="Close").click()
    page.locator(".roll > summary").click()
    page.get_by_role("link", name="Show details").click()
    expect(page.locator(".card")).to_contain_text("60 Body")
