import pytest
from playwright.sync_api import expect

from tests.support.crew import d20

pytestmark = pytest.mark.browser


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def declare(page, words, choices):
    page.get_by_text("spend Momentum or Fortune").click()
    form = page.locator("#composer")
    form.get_by_label("What do you try?").fill(words)
    form.get_by_text("More options").click()
    for label, choice in ({"Attribute": "Agility", "Skill": "Move"} | choices).items():
        form.get_by_label(label, exact=True).select_option(label=choice)
    form.get_by_label("Pay with Threat").check()
    button(form, "Post").click()
    expect(page.locator(".state").last).to_have_text("Waiting for the GM")


def finish(gm, narration):
    gm.get_by_label("Narration").fill(narration)
    button(gm, "Finish and next").click()
    expect(gm.get_by_role("heading", name="The queue is empty")).to_be_visible()


def test_a_bought_die_a_standing_reroll_and_then_a_held_roll(crew, dice, visit):
    ana = visit(crew.ana, crew.scene)
    spends = {
        "Extra dice": "Buy 1 die (1 Momentum)",
        "Reroll": "Reroll with Fortune if I fail",
    }
    declare(ana, "climb the wheel", spends)
    dice.load(crew.gm, d20(15, 12, 18), d20(4, 9, 14))

    gm = visit(crew.gm, "/queue/")
    expect(gm.locator("#outlook")).to_contain_text("to succeed, with the reroll")
    button(gm, "Roll").click()
    expect(gm.locator(".work .outcome")).to_have_text(["Not enough so far", "Success"])
    finish(gm, "She slips, and catches the next paddle.")

    ana.reload()
    ana.locator(".roll > summary").click()
    cards = ana.locator(".post .card")
    expect(cards.first.locator(".die")).to_have_count(3)
    expect(cards.first).to_contain_text("Inés pays 1 Threat to the GM for an extra die")
    expect(cards.last).to_contain_text("Inés rerolls 15, 12, 18 with Fortune")
    for pool in ("Momentum 1/6", "Threat 5"):
        expect(ana.locator(".stage-bar")).to_contain_text(pool)

    declare(ana, "jump for the loft", {"Reroll": "Ask me if I fail"})
    dice.load(crew.gm, d20(16, 13), d20(5))
    gm.goto("/queue/")
    button(gm, "Roll").click()
    expect(gm.locator(".work .outcome")).to_have_text(["Not enough so far"])

    ana.goto("/")
    ana.get_by_role("link", name="Does Inés spend Fortune to reroll?").click()
    button(ana, "Inés rerolls 16 with Fortune").click()
    expect(ana.locator(".roll .result").last).to_have_text("Success")
    ana.goto("/")
    expect(ana.get_by_text("spend Fortune")).to_have_count(0)

    gm.goto("/queue/")
    finish(gm, "Her fingers find the sill.")
    assert (crew.pools, crew.state(crew.ines).fortune) == ((1, 5), 1)
