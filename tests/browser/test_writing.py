import pytest
from playwright.sync_api import expect

from campaign.play.actions import characters
from campaign.threads.models import Post
from tests.browser.test_live import poll
from tests.support.cast import sheet
from tests.views.composer.test_composer import narrate, png

pytestmark = pytest.mark.browser

SELECT = "(area, [from, to]) => area.setSelectionRange(from, to)"
HAND_OVER = """(area, [kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "map.png", {type: "image/png"}));
  area.dispatchEvent(kind === "paste"
    ? new ClipboardEvent(kind, {clipboardData: data, cancelable: true})
    : new DragEvent(kind, {dataTransfer: data, cancelable: true}));
}"""


def editor(page):
    return page.locator("#composer [name=body]")


def post(page, text):
    page.get_by_role("button", name="Post", exact=True).click()
    expect(page.locator(".post:target")).to_contain_text(text)


def test_each_tool_marks_the_selection_and_can_be_undone(cast, visit):
    page = visit(cast.ana, cast.scene, viewport={"width": 390, "height": 800})
    area = editor(page)
    area.fill("a cold wind")
    for tool, marked in {
        "Bold": "a **cold** wind",
        "Italics": "a *cold* wind",
        "Quote": "> a cold wind",
        "List": "* a cold wind",
        "Link": "a [cold](https://) wind",
        "Spoiler": "a [spoiler]cold[/spoiler] wind",
        "Private passage": "a [private=]cold[/private] wind",
    }.items():
        area.evaluate(SELECT, [2, 7])
        page.get_by_role("button", name=tool, exact=True).click()
        expect(area).to_have_value(marked)
        page.keyboard.press("Control+z")
        expect(area).to_have_value("a cold wind")
    area.evaluate(SELECT, [2, 6])
    for keys, marked in [("b", "**cold**"), ("i", "***cold***"), ("b", "*cold*"), ("i", "cold")]:
        page.keyboard.press(f"Control+{keys}")
        expect(area).to_have_value(f"a {marked} wind")
    for keys in ("Shift+Tab", "Home", "ArrowRight", "Enter"):
        page.keyboard.press(keys)
    expect(area).to_have_value("a *cold* wind")
    boxes = [stop.bounding_box() for stop in page.locator(".prose-tools > *").all()]
    assert len({box["y"] for box in boxes}) == 1
    assert min(box["width"] for box in boxes) >= 24
    area.evaluate("""area => area.form.after(Object.assign(
      document.createElement("textarea"), {className: "prose-input"}))""")
    expect(page.get_by_role("toolbar")).to_have_count(2)


def test_inigo_is_completed_and_chosen_by_keyboard(cast, visit):
    ivo = cast.seat("Ivo", "player")
    inigo = characters.pregenerate(cast.gm, "Íñigo Muñoz", sheet(), ivo)
    page = visit(cast.ana, cast.scene)
    editor(page).press_sequentially("@in")
    options = page.get_by_role("listbox").get_by_role("option")
    expect(options).to_have_text(["Inés", "Íñigo Muñoz"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.keyboard.type(" ¿Qué? 🎲 ")
    page.get_by_role("button", name="Private passage").click()
    page.keyboard.type("munoz")
    expect(options).to_have_text(["Íñigo Muñoz"])
    options.click()
    page.keyboard.press("ArrowRight")
    page.keyboard.type("Psst")
    page.get_by_text("Readers:").click()
    page.get_by_role("checkbox", name="Íñigo Muñoz").check()
    expect(page.locator(".recipients summary")).to_have_text("Readers: Íñigo Muñoz")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".preview")).to_contain_text("Only for Íñigo Muñoz")
    post(page, "¿Qué? 🎲")
    made = Post.objects.latest("pk")
    assert made.body == "@Íñigo Muñoz ¿Qué? 🎲 [private=Íñigo Muñoz]Psst[/private]"
    assert (list(made.recipients.all()), made.mentions.get().member) == ([inigo], ivo)


def test_images_are_picked_pasted_and_dropped(cast, visit, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    page = visit(cast.ana, cast.scene)
    editor(page).fill("Look.")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add an image").click()
    chooser.value.set_files({"name": "map.png", "mimeType": "image/png", "buffer": png()})
    expect(page.locator(".upload-state")).to_contain_text("Image added")
    for kind in ("paste", "drop"):
        editor(page).evaluate(HAND_OVER, [kind, list(png())])
        expect(page.locator(".upload-state")).to_contain_text("Image added")
    post(page, "Look.")
    expect(page.locator(".post:target .prose img")).to_have_count(3)


def test_a_private_post_that_came_live_is_quoted_in_place_and_holds_nothing_up(cast, visit):
    page = visit(cast.ana, cast.scene)
    editor(page).fill("Well.")
    narrate(cast, "SECRETO-71", cast.ines)
    poll(page)
    private = page.locator(".post", has_text="SECRETO-71")
    private.get_by_label("Post options").click()
    private.get_by_role("link", name="Quote").click()
    expect(editor(page)).to_have_value("Well.\n\n[quote=Narrator]\nSECRETO-71\n[/quote]\n\n")
    expect(page.locator("#quoted")).to_contain_text("You quoted a private post")
    expect(page.get_by_role("checkbox", name="Inés")).to_be_checked()
    post(page, "Well.")
    assert "SECRETO" not in cast.browser("ben").get(cast.scene).html


def test_the_sheet_follows_the_speaker(cast, visit):
    page = visit(cast.gm, cast.scene)
    page.get_by_label("Write as").select_option(label="Inés")
    page.locator("#at-hand summary").click()
    page.get_by_label("Write as").select_option(label="Tomás")
    expect(page.get_by_role("group", name="Tomás’s sheet").last).to_contain_text("First aid")
