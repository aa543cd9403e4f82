"""A fight of each system with a halt, a dead target, a void and a second tab."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from campaign.play.actions import characters
from campaign.play.models import Intention
from rules.d100.initiative import Initiative, Reorder
from rules.engine import Text
from rules.two_d20.sheet import Ending
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange
from tests.support import crew as two_d20
from tests.support.cast import armed, key, sheet
from tests.support.desk import declare

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 844}


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def void(page, world, entry):
    page.goto(world.url("mend", entry.number))
    page.get_by_label("Reason for the fix").fill("wrong range")
    press(page, "Preview changes")
    press(page, "Confirm fix")


def test_a_d100_round(cast, dice, visit):
    cast.cleo = cast.seat("Cleo", "player")
    celso = characters.pregenerate(
        cast.gm, "Celso", armed(sheet(athletics=45, fight=45, firearms=60)), cast.cleo
    )
    thug = characters.create_npc(cast.gm, "Thug", sheet(body=20))
    order = tuple(map(key, (cast.ines, cast.tomas, celso, thug, cast.npc)))
    cast.finish(cast.roll(Initiative(order)))
    cast.finish(cast.roll(Reorder(order)))
    declare(cast, "ana", "fire:f1:single", thug)
    declare(cast, "ben", "other", words="bar the door")
    cleo = visit(cast.cleo, cast.scene, viewport=PHONE)
    expect(cleo.get_by_label("Target", exact=True)).to_have_value(key(thug))
    press(cleo, "Post and declare")
    dice.load(cast.gm, None, 40)

    gm = visit(cast.gm, "/queue/")
    press(gm, "Resolve round")
    press(gm, "Thug dies")
    expect(gm.locator("#outlook")).to_contain_text("Thug is down")
    second = gm.context.new_page()
    second.goto(gm.url)
    press(gm, "Resolve round")
    expect(gm.locator(".choice legend")).to_have_text("Celso’s target is down. What now?")
    press(second, "Resolve round")
    expect(second.get_by_role("alert")).to_contain_text("has changed since you loaded")

    dice.load(cast.gm, 90, 90)
    press(gm, "Celso shoots at The stranger · Pistol")
    press(gm, "Finish and next")
    cleo.reload()
    expect(cleo.locator(".roll", has_text="Celso shoots")).to_contain_text(
        "Not as declared: target"
    )

    void(gm, cast, cast.entries.filter(kind="attack")[1])
    assert cast.state(celso).firearms["f1"].loaded == 21
    gm.goto("/queue/")
    assert (cast.state(cast.ines).taken, cast.state(cast.tomas).taken) == (0, 0)


def test_a_two_d20_turn(crew, dice, visit):
    dog = characters.create_npc(crew.gm, "A dog", two_d20.sheet())
    places = {key(crew.ines): Place(cover=2), key(crew.npc): Place(1), key(dog): Place(1)}
    crew.finish(crew.roll(Arrange(tuple(places), (Text("Yard"), Text("Loft")), places)))
    ana = visit(crew.ana, crew.scene, viewport=PHONE)
    form = ana.locator("#composer")
    form.get_by_text("More options").click()
    form.get_by_label("Your post").fill("Up the ladder, shooting")
    form.get_by_label("Action", exact=True).select_option(label="An attack with Pistol")
    form.get_by_label("Target", exact=True).select_option(label="A dog")
    form.get_by_label("Move to").select_option(label="Loft")
    form.get_by_label("Reroll", exact=True).select_option(label="Ask me if I fail")
    press(ana, "Post and declare")

    gm = visit(crew.gm, "/queue/")
    press(gm, "Apply")
    second = gm.context.new_page()
    second.goto(gm.url)
    characters.amend(crew.gm, dog, replace(crew.state(dog), ending=Ending.DEAD), "")
    press(second, "Roll")
    expect(second.get_by_role("alert")).to_contain_text("A dog is down")
    gm.reload()
    expect(gm.locator("#outlook")).to_contain_text("Inés’s target, A dog, is down. What now?")
    gm.get_by_label("Target", exact=True).select_option(key(crew.npc))
    expect(gm.locator(".difference")).to_have_text(re.compile("target: A dog → The stranger"))
    dice.load(crew.gm, two_d20.d20(15, 15))
    press(gm, "Roll")
    ana.reload()
    press(ana, "Inés lets the dice stand")
    gm.reload()
    press(gm, "Finish and next")

    void(gm, crew, crew.entries.get(kind="test"))
    assert crew.state(crew.ines).weapons["a1"].ammunition == 6
    assert Intention.objects.get().state == "pending"
    gm.goto("/queue/")
    expect(gm.get_by_label("Reroll", exact=True)).to_have_value("ask_if_failed")
