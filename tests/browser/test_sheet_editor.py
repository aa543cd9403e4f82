import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture
def editor(cast, visit):
    return visit(cast.ana, cast.url("new_character"))


def budget(editor, label):
    return editor.locator(".budget", has_text=label).locator("b")


def test_the_points_left_follow_the_typing_and_a_breach_is_explained(editor):
    breaches = editor.locator(".breaches")
    expect(budget(editor, "Characteristics")).to_have_text("10 left")
    editor.get_by_label("Body", exact=True).fill("70")
    expect(budget(editor, "Characteristics")).to_have_text("0 left")
    expect(breaches).to_contain_text("The sheet follows the character creation rules.")

    athletics = editor.get_by_label("Athletics", exact=True)
    athletics.fill("45")
    expect(budget(editor, "Body skills")).to_have_text("40 left")
    athletics.fill("90")
    expect(budget(editor, "Body skills")).to_have_text("5 over")
    expect(breaches).to_contain_text("Athletics cannot be higher than Body, which is 70.")
    expect(athletics).to_be_focused()


def test_a_weapon_is_added_in_place_and_saved_with_the_draft(cast, editor):
    editor.get_by_label("Name", exact=True).fill("Marta")
    editor.get_by_role("button", name="Add a firearm").click()
    weapon = editor.locator(".weapon")
    expect(weapon.get_by_label("Name")).to_be_focused()
    editor.keyboard.type("Revolver")
    weapon.get_by_label("Maximum damage").fill("40")
    weapon.get_by_label("Capacity").fill("6")
    expect(editor.locator(".breaches")).to_contain_text("has no Firearms skill")
    assert not cast.campaign.characters.filter(true_name="Marta").exists()

    editor.get_by_role("button", name="Save draft").click()
    expect(editor.get_by_role("heading", level=1)).to_contain_text("Marta")
    [gun] = cast.campaign.characters.get(true_name="Marta").sheet_state.firearms.values()
    assert (str(gun.name), gun.max_damage, gun.loaded) == ("Revolver", 40, 6)


def test_in_spanish_the_points_left_stand_clear_of_their_labels(cast, visit):
    editor = visit(cast.ana, cast.url("new_character"), locale="es-ES")
    for row in editor.locator(".budget").all():
        label, points = (row.locator(part).bounding_box() for part in ("span", "b"))
        assert points["x"] - label["x"] - label["width"] >= 8
    editor.set_viewport_size({"width": 390, "height": 700})
    assert editor.evaluate("document.documentElement.scrollWidth") == 390
