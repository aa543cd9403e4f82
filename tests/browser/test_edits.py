import pytest
from playwright.sync_api import expect

from campaign.play.actions import posting
from campaign.threads.models import Post

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("scripts", [True, False])
def test_a_conflict_is_shown_side_by_side_and_settled(cast, visit, scripts):
    url = cast.url("armoury")
    one, other = (visit(cast.gm, url, java_script_enabled=scripts) for _tab in range(2))
    one.locator("[name=sheet-firearm-f1-spare]").fill("11")
    one.get_by_role("button", name="Save").click()
    expect(one.get_by_text("Armoury saved.")).to_be_visible()

    other.locator("[name=sheet-firearm-f1-spare]").fill("22")
    other.get_by_role("button", name="Add a melee weapon").click()
    other.locator("[name=sheet-melee-0-name]").fill("Oar")
    other.get_by_role("button", name="Save").click()
    expect(other.locator(".conflict .value")).to_have_text(["22", "11"])
    mine, theirs = (value.bounding_box() for value in other.locator(".conflict .value").all())
    assert mine["y"] == theirs["y"]
    other.get_by_label("Keep saved version").check()
    other.get_by_role("button", name="Save").click()
    expect(other.get_by_text("Armoury saved.")).to_be_visible()
    cast.campaign.refresh_from_db()
    stock = cast.campaign.armoury.sheet_state
    assert stock.firearms["f1"].spare == 11
    assert "Oar" in [str(weapon.name) for weapon in stock.melee.values()]


@pytest.mark.parametrize("changed", [True, False])
def test_what_back_puts_in_a_form_replaces_no_newer_value_unasked(cast, visit, changed):
    name, url = "sheet-firearm-f1-spare", cast.url("armoury")
    page = visit(cast.gm, url)
    page.locator(f"[name={name}]").fill("22")
    page.goto("/")
    if changed:
        cast.browser("gm").get(url).press("Save", {name: "11"})
    page.go_back(wait_until="networkidle")
    expect(page.locator(f"[name={name}]")).to_have_value("22")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    expect(page.locator(".conflict .value")).to_have_text(["22", "11"] if changed else [])


@pytest.mark.parametrize("changed", [True, False])
def test_nor_does_it_without_scripts(cast, visit, changed):
    url = cast.url("edit_notes", cast.ines)
    page = visit(cast.ana, url, java_script_enabled=False)
    page.locator("#id_body").fill("Hers.")
    with page.expect_navigation():
        page.get_by_role("link", name="Ana", exact=True).click()
    if changed:
        cast.browser("gm").get(url).press("Save", {"body": "The GM’s."})
    page.go_back()
    expect(page.locator("#id_body")).to_have_value("Hers.")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    expect(page.locator(".conflict .value")).to_have_text(["Hers.", "The GM’s."] if changed else [])


def test_an_autosaved_edit_is_merged_with_a_later_one(cast, visit):
    post = posting.publish(cast.ana, cast.scene, "One.\n\nTwo.", cast.ines)
    laptop = visit(cast.ana, cast.url("edit_post", post))
    laptop.get_by_label("Your post").fill("One.\n\nDos.")
    expect(laptop.locator("#draft")).to_contain_text("Draft saved.")
    posting.revise(cast.ana, post, "Uno.\n\nTwo.", None)
    phone = visit(cast.ana, cast.url("edit_post", post))
    phone.get_by_role("button", name="Save", exact=True).click()
    expect(phone.get_by_text("merged with changes made elsewhere")).to_be_visible()
    assert Post.objects.get(pk=post.pk).body == "Uno.\n\nDos."
