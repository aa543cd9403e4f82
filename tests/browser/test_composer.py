"""The one composer: declaring on a phone, and a fight that starts or ends while someone types."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from campaign.play.models import Intention
from campaign.table.models import Character
from campaign.threads.models import Post
from tests.browser.accessibility import faults
from tests.browser.test_draft_saving import settle
from tests.browser.test_live import poll
from tests.support.cast import key
from tests.support.declaring import end_fight, start_fight
from tests.support.pacing import narrate, tick

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
TEXT = "She backs towards the door."
COUNT_TAPS = (
    "addEventListener('pointerdown', () => (sessionStorage.taps = +(sessionStorage.taps ?? 0) + 1))"
)


@pytest.fixture(params=["cast", "crew"])
def game(request, transactional_db):
    return request.getfixturevalue(request.param)


def main_button(page):
    return page.locator("#composer .primary:visible")


def expect_one_editor(page):
    expect(page.locator("textarea.prose-input")).to_have_count(1)
    expect(main_button(page)).to_have_count(1)


def tap_in_view(locator):
    """Without the scrolling that Playwright would do unasked."""
    expect(locator).to_be_in_viewport(ratio=1)
    box = locator.bounding_box()
    locator.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def target_of(intention):
    return intention.plan.get("victim") or intention.plan.get("target")


@pytest.mark.parametrize("language", ["en", "es"])
def test_an_attack_is_three_taps_from_its_notification(game, visit, language):
    narrate(game, "Rain on the roof.\n\n" * 30)
    game.browser("ana").get(game.scene)
    unread = narrate(game, "The door gives.\n\n" * 30)
    start_fight(game)
    tick()
    page = visit(game.ana, "/notifications/", locale=language, **PHONE)
    page.add_init_script(COUNT_TAPS)
    page.evaluate(COUNT_TAPS)

    page.locator("#notices a").first.tap()
    expect(page.locator(f"#post-{unread.uuid} .prose p").first).to_be_in_viewport()
    expect_one_editor(page)
    page.wait_for_load_state()
    tap_in_view(page.locator('.bottom-bar [href="#composer"]'))
    page.keyboard.type("Fire!")
    with translation.override(language):
        expect(main_button(page)).to_have_text(translation.gettext("Post and declare"))
    expect(page.locator(".plan select:visible").last).to_be_in_viewport(ratio=1)
    tap_in_view(main_button(page))

    expect(page.locator("#composer .declared")).to_contain_text("Pistol")
    expect_one_editor(page)
    assert page.evaluate("sessionStorage.taps") == "3"
    intention = Intention.objects.get()
    assert (intention.post.body, target_of(intention)) == ("Fire!", key(game.npc))


def test_a_fight_starts_and_ends_under_a_text_that_is_being_typed(game, visit):
    Character.objects.filter(pk=game.tomas.pk).update(stand_in=game.ana)
    page = visit(game.ana, game.scene, **PHONE)
    body, words, part = map(page.locator, ("#id_body", "#id_intention", ".tries-part"))
    body.fill(TEXT)
    words.fill("bar the door")
    settle(page, "Draft saved")

    start_fight(game)
    poll(page)
    expect(part).to_contain_text("Inés is in a fight")
    expect(words).to_be_focused()
    expect(main_button(page)).to_have_text("Post")
    expect(part.locator("[name=act]:checked")).to_have_count(0)
    expect_one_editor(page)
    assert faults(page) == []

    page.get_by_label("Write as").select_option(label="Tomás")
    expect(part).to_contain_text("Tomás in round 1")
    part.get_by_label("Target", exact=True).select_option(label="Inés")
    expect(main_button(page)).to_have_text("Post and declare")
    settle(page, "Draft saved")
    page.reload()
    expect(part.get_by_label("Target", exact=True)).to_have_value(key(game.ines))

    end_fight(game)
    poll(page)
    expect(part).to_contain_text("The fight is over for Tomás")
    expect(main_button(page)).to_have_text("Post")
    body.press("Control+Enter")
    expect(body).to_have_value("")
    intention = Post.objects.get(body=TEXT).intention
    assert (intention.character, intention.text, intention.plan) == (game.tomas, "bar the door", {})


def test_a_declaration_begun_in_one_tab_goes_on_in_another(crew, visit):
    start_fight(crew)
    first = visit(crew.ana, crew.scene)
    second = first.context.new_page()
    second.goto(first.url)
    first.locator("#id_body").fill(TEXT)
    first.get_by_label("Action", exact=True).select_option("treat")
    expect(first.get_by_label("Target", exact=True)).to_have_value("")
    settle(first, "Draft saved")

    settle(second, "from another tab")

    expect(second.get_by_label("Action", exact=True)).to_have_value("treat")
    second.get_by_label("Action", exact=True).select_option("attack:unarmed")
    expect(second.get_by_label("Target", exact=True)).to_have_value(key(crew.npc))


def test_without_scripts_the_keyboard_turns_an_attack_into_talk(cast, visit):
    start_fight(cast)
    page = visit(cast.ana, cast.scene, java_script_enabled=False)
    page.locator("#id_body").fill(TEXT)
    expect(main_button(page)).to_have_text("Post and declare")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".plan")).to_be_hidden()
    expect(main_button(page)).to_have_text("Post")
    main_button(page).press("Enter")
    expect(page.locator(".post").last).to_contain_text(TEXT)
    assert not Intention.objects.exists()


def test_the_offline_warning_stays_in_view_above_a_keyboard(stormy):
    page = stormy(**PHONE)
    page.context.set_offline(True)
    page.locator("#id_body").fill("A long line.\n" * 40)
    settle(page, "cannot be reached")
    # Zooming leaves a part of the page in view and pans it, as a keyboard does.
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 2})
    page.evaluate("document.querySelector('#composer .primary').scrollIntoView({block: 'end'})")

    page.wait_for_function("""() => {
      const {top, bottom} = document.getElementById("draft").getBoundingClientRect();
      const {offsetTop, height} = visualViewport;
      return offsetTop > 100 && top >= offsetTop - 1 && bottom <= offsetTop + height;
    }""")
