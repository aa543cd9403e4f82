import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

FIRE = "Fire Pistol: one shot"
# The sealed dice of the two hits on players, their damage, and everyone's hit points afterwards.
HIDDEN = r"\b(46|24|23|12|37|48|57)\b"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tracker(page, number):
    return page.get_by_role("region", name=f"Round {number}", exact=True)


def awaited(page):
    return page.locator("#waiting li b")


def cards(desk):
    return desk.locator("#desk .card")


def declare(page, number, move, target=None):
    page.reload()
    form = page.locator("form", has=page.get_by_role("group", name=f"in round {number}"))
    form.get_by_label("Action", exact=True).select_option(label=move)
    if target:
        form.get_by_label("Target", exact=True).select_option(label=target)
    with page.expect_navigation():
        button(form, "Post and declare").click()


def open_desk(gm, scene):
    gm.goto(scene.get_absolute_url())
    gm.get_by_role("link", name="Run encounter").click()


def give_order(gm, npc, move, target):
    order = gm.get_by_role("group", name=npc.gm_name)
    order.get_by_label("Action").select_option(label=move)
    order.get_by_label("Target", exact=True).select_option(label=target)


def finish(gm, narration):
    gm.get_by_label("Narration").fill(narration)
    with gm.expect_navigation():
        gm.get_by_role("button", name=re.compile("^Finish")).click()


def expect_no_figure(page):
    expect(page.locator("[data-gm-only]")).to_have_count(0)
    # The clock and the log's numbering can show any number.
    page.locator("time, .card-number").evaluate_all("all => all.forEach((each) => each.remove())")
    assert re.findall(HIDDEN, page.locator("body").inner_text()) == []


def roll_initiative(cast, dice, gm, ana, ben):
    # The two best successes that Speed 65 allows. Loading a third die would take a million tries.
    dice.load(cast.gm, [(100, 65), (100, 64)])
    gm.get_by_role("link", name="Roll in this scene").click()
    gm.get_by_role("radio", name="Initiative").check()
    gm.get_by_role("group", name="Combatants").get_by_label(cast.npc.gm_name).check()
    surprised = gm.get_by_role("group", name="Taken by surprise")
    expect(surprised.get_by_label(cast.npc.gm_name)).to_be_attached()
    button(gm, "Roll initiative").click()
    expect(cards(gm)).to_contain_text("Order: Inés, Tomás, The stranger")
    finish(gm, "He goes for his gun.")

    ben.reload()
    order = tracker(ben, 1).get_by_role("listitem")
    expect(order).to_contain_text(["Inés", "Tomás", "The stranger"])
    expect(awaited(ben)).to_have_text(["Inés", "Tomás"])


def play_a_round_in_one_go(cast, dice, gm, ana, ben):
    declare(ana, 1, FIRE, "The stranger")
    expect(awaited(ana)).to_have_text(["Tomás", "The GM"])
    open_desk(gm, cast.scene)
    expect(gm.get_by_role("group", name="Inés", exact=True)).to_contain_text("→ The stranger")
    expect(gm.get_by_role("group", name="Tomás", exact=True)).to_contain_text("Has not declared.")

    declare(ben, 1, "Defend: dodge")
    expect(awaited(ben)).to_have_text(["The GM"])
    dice.load(cast.gm, None, 13, 46, 9, 10)
    open_desk(gm, cast.scene)
    expect(gm.get_by_role("group", name="Tomás", exact=True)).to_contain_text("“Defend: dodge”")
    give_order(gm, cast.npc, FIRE, "Tomás")
    button(gm, "Resolve round").click()
    expect(cards(gm)).to_contain_text(
        [
            "On the defensive: Tomás",
            "Inés shoots at The stranger",
            "The stranger shoots at Tomás",
            "Takes half damage",
            "Tomás",
            "Round 1 ends",
        ]
    )
    expect(cards(gm).nth(3)).to_contain_text("60 → 37")
    gm.get_by_label("Tomás · Moderate wound").fill("A furrow along the ribs.")
    finish(gm, "Flour hangs in the air.")

    ben.reload()
    ben.locator(".roll > summary", has_text="shoots at Tomás").click()
    expect(ben.locator(".post").last).to_contain_text("Moderate wound A furrow along the ribs.")
    expect(awaited(ben)).to_have_text(["Inés", "Tomás"])


def play_a_round_step_by_step(cast, dice, gm, ana, ben):
    declare(ana, 2, FIRE, "The stranger")
    declare(ben, 2, "Strike unarmed", "The stranger")
    dice.load(cast.gm, None, 98, 97, 24)
    open_desk(gm, cast.scene)
    give_order(gm, cast.npc, "Strike with Axe", "Inés")
    button(gm, "Resolve next turn").click()
    expect(cards(gm)).to_contain_text(["Round 2", "Inés shoots at The stranger"])
    expect(cards(gm)).to_have_count(2)

    ben.reload()
    expect(tracker(ben, 2).get_by_role("listitem")).to_contain_text(["has acted", "has declared"])
    expect(awaited(ben)).to_have_text(["The GM"])

    button(gm, "Resolve next turn").click()
    expect(cards(gm).last).to_contain_text("Tomás attacks The stranger")
    button(gm, "Resolve next turn").click()
    expect(cards(gm)).to_contain_text(["The stranger attacks Inés · Axe", "Round 2 ends"])
    finish(gm, "The axe comes round.")

    ana.reload()
    expect(ana.locator(".post").last).to_contain_text("Light wound")


def play_a_round_with_a_halt(cast, dice, gm, ana, ben):
    declare(ana, 3, FIRE, "The stranger")
    declare(ben, 3, "Do nothing")
    dice.load(cast.gm, None, 1)
    open_desk(gm, cast.scene)
    button(gm, "Resolve round").click()
    choice = gm.get_by_role("group", name="A critical hit on The stranger")
    expect(choice).to_be_visible()

    ana.reload()
    expect(ana.locator(".post").last).to_contain_text("The GM is writing")
    expect(button(ana, "The stranger dies")).to_have_count(0)

    button(choice, "The stranger dies").click()
    expect(cards(gm).last).to_contain_text("Round 3 ends")
    gm.get_by_text("Another roll").click()
    gm.get_by_role("radio", name="End encounter", exact=True).check()
    button(gm, "End encounter").click()
    expect(cards(gm).last).to_contain_text("The encounter is over")
    finish(gm, "The wheel creaks, and turns.")


def test_a_fight_of_three_rounds(cast, dice, visit):
    gm, ana, ben = (visit(member, cast.scene) for member in (cast.gm, cast.ana, cast.ben))
    for part in (
        roll_initiative,
        play_a_round_in_one_go,
        play_a_round_step_by_step,
        play_a_round_with_a_halt,
    ):
        part(cast, dice, gm, ana, ben)

    for page, character, wound in ((ana, cast.ines, "Light"), (ben, cast.tomas, "Moderate")):
        page.reload()
        expect(page.locator(".post").last).to_contain_text("The stranger dies")
        expect(page.locator(".state")).to_have_text(["Resolved"] * 6)
        expect(button(page, "Post and declare")).to_have_count(0)
        expect_no_figure(page)
        page.goto(character.get_absolute_url())
        expect(page.locator(".wound").first).to_contain_text(f"{wound} wound")
        expect_no_figure(page)
