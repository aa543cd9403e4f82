"""Making a character, in steps, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import faults

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def editor(cast, visit):
    return visit(cast.ana, cast.url("new_character"), viewport=PHONE)


def step(page):
    return page.locator(".step:visible")


def go(page, key):
    page.locator(f".step-list [href='#step-{key}']").click()


def marta(cast):
    return cast.campaign.characters.filter(true_name="Marta").first()


@pytest.mark.parametrize(("party", "steps", "budgets"), [("cast", 7, 5), ("crew", 6, 0)])
@pytest.mark.parametrize("locale", ["en", "es"])
def test_each_step_fits_a_phone_with_its_points_in_view(
    request, visit, party, steps, budgets, locale
):
    table = request.getfixturevalue(party)
    page = visit(table.gm, table.url("new_character"), viewport=PHONE, locale=locale)
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    for number in range(1, steps + 1):
        expect(page.locator(".step-list [aria-current] b")).to_have_text(str(number))
        assert page.evaluate(size) == [390, 844], number
        assert step(page).locator("input:visible:not([type=checkbox])").count() <= 7
        expect(step(page).locator(".primary")).to_be_in_viewport(ratio=1)
        if number <= budgets:
            expect(step(page).locator(".points")).to_be_in_viewport(ratio=1)
        if number < steps:
            step(page).locator(".next").click()
    expect(step(page).locator("[value=finish]")).to_be_visible()


def test_the_points_follow_each_change_and_a_breach_is_explained(editor):
    points = step(editor).locator(".points")
    expect(points).to_have_text("10 left")
    editor.get_by_role("button", name="Raise Body").click()
    editor.get_by_label("Body", exact=True).press("ArrowUp")
    expect(points).to_have_text("0 left")
    expect(step(editor).locator(".notice")).to_have_count(0)

    editor.get_by_label("Soul", exact=True).press("Enter")
    athletics = editor.get_by_label("Athletics", exact=True)
    athletics.fill("90")
    expect(points).to_have_text("5 over")
    expect(step(editor)).to_contain_text("Athletics cannot be higher than Body, which is 70.")
    expect(athletics).to_be_focused()
    assert faults(editor) == []

    editor.set_viewport_size({"width": 390, "height": 400})  # as with the keyboard up
    step(editor).get_by_label("Another name for Fight").focus()
    assert editor.evaluate("scrollY") > 0
    expect(points).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("scripts", [True, False])
def test_steps_back_and_a_refusal_lose_nothing(cast, visit, scripts):
    page = visit(cast.ana, cast.url("new_character"), viewport=PHONE, java_script_enabled=scripts)
    page.get_by_label("Name", exact=True).fill("Marta")
    page.get_by_label("Body", exact=True).fill("70")
    page.get_by_role("link", name="Next").click()
    page.go_back()
    expect(page.get_by_label("Body", exact=True)).to_be_visible()
    go(page, "speed")
    page.get_by_label("Dodge", exact=True).fill("65")
    if not scripts:
        page.get_by_label("Dodge", exact=True).press("Enter")
    expect(step(page).locator(".points")).to_have_text("10 left")
    go(page, "gear")
    page.get_by_role("button", name="Add a melee weapon").click()
    step(page).get_by_label("Name").fill("Oar")
    go(page, "review")
    step(page).locator("[value=finish]").click()

    expect(page.get_by_role("alert")).to_contain_text("Dodge cannot be higher than Speed")
    page.get_by_label("Dodge", exact=True).fill("60")
    go(page, "review")
    with page.expect_navigation():
        step(page).locator("[value=finish]").click()
    assert page.url.endswith(marta(cast).get_absolute_url())
    sheet = marta(cast).sheet_state
    assert (sheet.body, sheet.skills["dodge"].value, str(sheet.melee["m1"].name)) == (70, 60, "Oar")


def test_coming_back_from_another_page_restores_even_the_added_rows(cast, editor):
    editor.get_by_label("Name", exact=True).fill("Marta")
    editor.get_by_label("Body", exact=True).fill("65")
    go(editor, "gear")
    editor.get_by_role("button", name="Add a firearm").click()
    weapon = step(editor).locator(".weapon")
    expect(weapon.get_by_label("Name")).to_be_focused()
    editor.keyboard.type("Revolver")
    weapon.get_by_label("Maximum damage").fill("40")
    weapon.get_by_label("Capacity").fill("6")
    weapon.get_by_label("Jammed").check()
    editor.goto("/")
    editor.go_back()
    expect(weapon.get_by_label("Capacity")).to_have_value("6")
    expect(editor.locator("#points-1")).to_have_text("5 left")
    assert marta(cast) is None

    editor.get_by_role("button", name="Save draft").click()
    expect(editor.get_by_role("heading", level=1)).to_contain_text("Marta")
    [gun] = marta(cast).sheet_state.firearms.values()
    assert (str(gun.name), gun.max_damage, gun.loaded, gun.jammed) == ("Revolver", 40, 6, True)
