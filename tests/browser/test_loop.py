import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

CARD = "Inés · Athletics 45 Athletics +10 rotten frame = 55 37 ≤ 55 Success"


def words(locator):
    return " ".join(" ".join(locator.all_inner_texts()).split())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def declare(page):
    page.get_by_label("Your post").fill("She backs up two steps.")
    page.get_by_label("What do you try?").fill("force the door")
    button(page, "Post").click()
    expect(page.locator(".state")).to_have_text("Waiting for the GM")


def tab_to(page, target):
    expect(target).to_be_attached()
    for _press in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def expect_resolved(page):
    page.reload()
    expect(page.locator(".state")).to_have_text("Resolved")
    expect(page.locator(".post").last).to_contain_text("The hinges give.")
    expect(page.locator(".roll")).to_contain_text("Inés · Athletics 37 Success")


def test_the_gm_resolves_an_intention_in_three_clicks(cast, dice, visit):
    ana = visit(cast.ana, cast.scene)
    declare(ana)
    dice.load(cast.gm, 37)

    gm, clicks = visit(cast.gm, "/"), []
    gm.expose_function("clicked", clicks.append)
    # A click on a label is echoed by one on its input, which no hand made.
    gm.add_init_script("addEventListener('pointerdown', (e) => clicked(e.target.textContent))")
    gm.goto("/queue/")
    gm.get_by_role("radio", name="Athletics 45").click()
    gm.get_by_label("Modifier", exact=True).fill("+10")
    gm.get_by_label("Reason", exact=True).fill("rotten frame")
    button(gm, "Roll").click()
    expect(gm.get_by_label("Narration")).to_be_focused()
    ana.reload()
    expect(ana.locator(".post").last).to_contain_text("The GM is writing")
    gm.keyboard.type("The hinges give.")
    button(gm, "Finish and next").click()
    expect(gm.get_by_role("heading", name="The queue is empty")).to_be_visible()
    assert len(clicks) == 3

    expect_resolved(ana)
    ana.goto(cast.url("log"))
    ana.locator(f"#entry-{cast.rolls.get().number}").click()
    expect(ana.locator(".card")).to_contain_text(CARD)
    ana.get_by_role("link", name="the post in").click()
    expect(ana.locator(".post:target")).to_contain_text("The hinges give.")


def test_a_player_who_is_shot_reads_a_wound_and_no_number(cast, dice, visit):
    ana = visit(cast.ana, cast.scene)
    declare(ana)
    dice.load(cast.gm, 37)

    gm = visit(cast.gm, "/queue/")
    gm.get_by_role("radio", name="Attack", exact=True).click()
    gm.get_by_label("Attacker").select_option(label=cast.npc.gm_name)
    expect(
        gm.get_by_label("Target", exact=True).locator("option", has_text="Inés")
    ).to_be_attached()
    gm.get_by_label("Target", exact=True).select_option(label="Inés")
    expect(gm.locator("#outlook")).to_contain_text("dice will be hidden")
    button(gm, "Roll").click()
    expect(gm.locator(".work .card [data-gm-only]")).to_contain_text("60 → 23")
    gm.get_by_label("Inés · Severe wound").fill("A hole under the ribs.")
    gm.get_by_label("Narration").fill("He fires through the door.")
    button(gm, "Finish and next").click()
    expect(gm.get_by_role("heading", name="The queue is empty")).to_be_visible()

    for path in (cast.scene.get_absolute_url(), cast.ines.get_absolute_url(), cast.url("log")):
        ana.goto(path)
        wound = "Severe wound" if path == cast.url("log") else "Severe wound A hole under the ribs."
        expect(ana.locator(".wound, .log-table .wound-label").first).to_contain_text(wound)
        expect(ana.locator("[data-gm-only], .die")).to_have_count(0)
        # The clock can show any number.
        ana.locator("time").evaluate_all("times => times.forEach((time) => time.remove())")
        assert not re.search(r"\b(37|23)\b", words(ana.locator("body")))


def test_the_loop_by_keyboard_alone(cast, dice, visit):
    ana = visit(cast.ana, cast.scene)
    tab_to(ana, ana.get_by_label("Your post"))
    ana.keyboard.type("She backs up two steps.")
    tab_to(ana, ana.get_by_label("What do you try?"))
    ana.keyboard.type("force the door")
    ana.keyboard.press("Control+Enter")
    expect(ana.locator(".state")).to_have_text("Waiting for the GM")
    dice.load(cast.gm, 37)

    gm = visit(cast.gm, "/")
    tab_to(gm, gm.get_by_role("navigation", name="Site").get_by_role("link", name="Queue"))
    with gm.expect_navigation():
        gm.keyboard.press("Enter")
    tab_to(gm, gm.get_by_role("radio", name="Athletics 45"))
    gm.keyboard.press("Space")
    tab_to(gm, gm.get_by_label("Modifier", exact=True))
    gm.keyboard.type("+10")
    gm.keyboard.press("Tab")
    gm.keyboard.type("rotten frame")
    gm.keyboard.press("Control+Enter")
    expect(gm.get_by_label("Narration")).to_be_focused()
    gm.keyboard.type("The hinges give.")
    gm.keyboard.press("Control+Enter")
    expect(gm.get_by_role("heading", name="The queue is empty")).to_be_visible()

    expect_resolved(ana)


def test_the_loop_without_javascript(cast, dice, visit):
    ana = visit(cast.ana, cast.scene, java_script_enabled=False)
    declare(ana)
    dice.load(cast.gm, 37)

    gm = visit(cast.gm, "/queue/", java_script_enabled=False)
    gm.get_by_role("radio", name="Athletics 45").click()
    gm.get_by_label("Modifier", exact=True).fill("+10")
    gm.get_by_label("Reason", exact=True).fill("rotten frame")
    button(gm, "Update odds").click()
    expect(gm.locator("#outlook")).to_contain_text("55% to succeed")
    button(gm, "Roll").click()
    expect(gm.locator(".work .card")).to_contain_text(CARD)
    gm.get_by_label("Narration").fill("The hinges give.")
    button(gm, "Finish and next").click()
    expect(gm.get_by_role("heading", name="The queue is empty")).to_be_visible()

    expect_resolved(ana)
