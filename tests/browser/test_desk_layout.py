"""What the desk fits on one screen, and how many clicks it takes, in both systems and languages."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from campaign.play.actions import characters, posting
from campaign.play.board import Board
from campaign.play.models import Resolution, State
from campaign.table.models import User
from rules.engine import Text
from rules.two_d20.turns import Arrange
from tests.browser.accessibility import faults
from tests.factories import CharacterFactory, NPCFactory, PostFactory
from tests.support.cast import key
from tests.support.crew import d20
from tests.support.fights import fight

pytestmark = pytest.mark.browser

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
PARAGRAPH = (
    "Inés lets the others go ahead, and kneels by the mill door. The frame is black with damp, "
    "and the hinges have been painted over so often that they hardly show. Somewhere inside, water "
    "drips on a sheet of tin. She wipes her hands on her coat and counts to three."
)
LONG_POST = "\n\n".join([PARAGRAPH] * 3)  # 150 words

# Each element that is partly off the screen, cut short by a scrolling box, or under another.
OUT_OF_VIEW = """(elements) => elements.filter((element) => {
  const {left, top, right, bottom} = element.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const points = [[x, y], [x, top + 2], [x, bottom - 2], [left + 2, y], [right - 2, y]];
  return points.some((point) => !element.contains(document.elementFromPoint(...point)));
}).map((element) => element.outerHTML.slice(0, 120))"""


def assert_in_view(page, *selectors):
    for selector in selectors:
        found = page.locator(selector).filter(visible=True)
        assert found.count(), selector
        assert found.evaluate_all(OUT_OF_VIEW) == []


@pytest.fixture(params=["cast", "crew"])
def table(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["en", "es"])
def say(request, table):
    """Sets the GM's language, and returns a function that translates into it."""
    User.objects.filter(pk=table.gm.user.pk).update(language=request.param)

    def translated(text):
        with translation.override(request.param):
            return translation.gettext(text)

    return translated


def post(table, character, body, *declared, **plan):
    declaration = posting.Declaration(*declared, plan=plan)
    return PostFactory(
        author=character.player,
        scene=table.scene,
        body=body,
        speaker=character,
        declaration=declaration,
    ).intention


def three_against_three(table):
    """All three players have declared an attack. Returns the first intention."""
    sheet, _other, foe = table.starting_sheets()
    characters.amend(table.gm, table.tomas, sheet, "He has found a pistol")
    celso = CharacterFactory(gm=table.gm, name="Celso Barreiro", sheet=sheet)
    for name in ("The ferryman", "A dog"):
        NPCFactory(gm=table.gm, name=name, sheet=foe)
    if table.SYSTEM == "d100":
        fight(table, 6)
        plan = {"move": "strike:m1", "victim": key(table.npc), "round": 1}
    else:
        everyone = tuple(Board(table.campaign).characters)
        table.finish(table.roll(Arrange(everyone, (Text("Yard"), Text("Roof")))))
        plan = {"what": "attack:a1", "words": "Swing", "target": key(table.npc)}
        plan |= {"beside": "", "in_encounter": True}
    first, *_others = [
        post(table, each, PARAGRAPH, "go for the stranger before he can draw", **plan)
        for each in (table.ines, table.tomas, celso)
    ]
    return first


def choose_skill(table, page):
    """The one click that says what to roll. 2d20 has the skill from the player."""
    value = "athletics" if table.SYSTEM == "d100" else "brawn"
    page.locator(f"#panel input[value={value}]").check()


def check_with_skill_to_choose(table):
    skill = "" if table.SYSTEM == "d100" else "move"
    return post(table, table.ines, LONG_POST, "force the door without waking the house", skill)


def test_a_check_is_in_view_whole_and_takes_three_clicks(table, say, dice, visit):
    intention = check_with_skill_to_choose(table)
    dice.load(table.gm, 23 if table.SYSTEM == "d100" else d20(5, 6))  # nothing left to choose
    page = visit(table.gm, "/queue/", viewport=LAPTOP)
    expect(page.locator(f"#panel input[value='{key(table.tomas)}']")).to_be_hidden()

    choose_skill(table, page)
    expect(page.locator("#outlook .chances")).to_contain_text("%")
    chips, modifier = "#panel .field .chip:not(details:not([open]) *)", ".modifier input"
    assert_in_view(page, ".asked .prose p", ".asked .tries", chips, modifier, "#outlook", "#roll")
    assert page.evaluate("scrollY") == 0
    page.locator("#roll").click()
    expect(page.get_by_label(say("Narration"), exact=True)).to_be_focused()
    page.keyboard.type("The door gives.")
    page.get_by_role("button", name=say("Finish and next")).click()

    expect(page.get_by_role("heading", name=say("The queue is empty"))).to_be_visible()
    intention.refresh_from_db()
    assert (intention.state, table.rolls.count()) == (State.RESOLVED, 1)


def test_three_against_three_fits_one_screen(table, say, visit):
    page = visit(table.gm, three_against_three(table), viewport=LAPTOP)
    rows = page.locator(".combatant")
    expect(rows).to_have_count(6)
    expect(page.locator(".combatant .health")).to_have_count(6)
    # 2d20 has odds for those who have declared: the one whose turn it is has them by the button.
    expect(page.locator(".odds > button b")).to_have_count(6 if table.SYSTEM == "d100" else 2)
    controls = "#panel select:not(details:not([open]) *)"
    assert_in_view(page, ".asked", ".combatant", controls, ".odds > button", "#roll")
    if table.SYSTEM != "d100":
        assert_in_view(page, "#outlook")

    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for control in page.locator(f"{controls}, .health, #roll").filter(visible=True).all():
        control.evaluate("(element) => element.scrollIntoView({block: 'nearest'})")
        assert control.evaluate_all(OUT_OF_VIEW) == []
    page.get_by_role("button", name=say("Sheets and notes")).click()
    expect(page.locator("#side .brief").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    before = table.rolls.count()
    with page.expect_navigation():
        page.locator("#roll").click()
    assert table.rolls.count() > before


def test_the_rows_pass_axe(table, visit):
    page = visit(table.gm, three_against_three(table), viewport=LAPTOP)
    assert faults(page) == []


def test_starting_a_fight_takes_four_clicks(table, say, visit):
    for character in (table.ines, table.tomas):
        PostFactory(author=character.player, scene=table.scene, speaker=character)
    page = visit(table.gm, table.scene, viewport=LAPTOP)

    page.get_by_role("link", name=say("Start a fight")).click()
    page.locator(f"#panel [name$=actors][value='{key(table.npc)}']").check()
    page.locator("#roll").click()
    page.get_by_role("button", name=say("Finish"), exact=True).click()

    page.wait_for_url("**/scenes/**")
    encounter = Board(table.campaign, table.scene).table.stage.encounter
    assert set(encounter.order) == {key(table.ines), key(table.tomas), key(table.npc)}
    assert not Resolution.objects.filter(finished_at=None).exists()


def tab_to(page, selector):
    for _press in range(80):
        page.keyboard.press("Tab")
        if page.locator(f":is({selector}):focus").count():
            return
    raise AssertionError(f"Tab never reaches {selector}")


def test_a_phone_resolves_by_keyboard_without_javascript(table, say, visit):
    intention = check_with_skill_to_choose(table)
    page = visit(table.gm, intention, viewport=PHONE, java_script_enabled=False)

    def press(selector):
        tab_to(page, selector)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    tab_to(page, ".action-tabs summary")
    page.keyboard.press("Enter")
    press("#action-dice")
    tab_to(page, "[name=dice-notation]")
    page.keyboard.type("2d6")
    press("#roll")
    tab_to(page, "#id_narration")
    page.keyboard.type("The door gives.")
    press("#finish")

    expect(page.get_by_role("heading", name=say("The queue is empty"))).to_be_visible()
    intention.refresh_from_db()
    assert (intention.resolution.post.body, table.rolls.count()) == ("The door gives.", 1)


def test_a_rows_odds_follow_its_choices(cast, visit):
    page = visit(cast.gm, three_against_three(cast), viewport=LAPTOP)
    row = page.get_by_role("group", name="Inés", exact=True)
    expect(row.locator(".odds > button")).to_contain_text("45%")
    row.get_by_label("Action").select_option("fire:f1:single")
    expect(row.locator(".odds > button")).to_contain_text("60%")
    expect(page.locator("#outlook .difference").first).to_be_in_viewport()
    row.locator(".rare summary").click()
    row.get_by_label("Point blank").check()
    expect(row.locator(".odds > button")).to_contain_text("70%")
    row.locator(".rare summary").click()
    expect(row.locator(".in-use")).to_have_text("Point blank (+10)")
    row.locator(".odds > button").click()
    expect(row.locator(".terms")).to_be_in_viewport()
    page.keyboard.press("Escape")
    row.get_by_label("Action").select_option("wait")
    expect(row.locator(".odds > button")).to_have_count(0)


def test_choosing_a_combatant_sets_up_their_turn(crew, visit):
    page = visit(crew.gm, three_against_three(crew), viewport=LAPTOP)
    page.get_by_label("Narration", exact=True).fill("Mud flies.")
    page.get_by_role("button", name="Tomás").click()
    expect(page.get_by_label("Attacker")).to_have_value(key(crew.tomas))
    expect(page.get_by_label("Target", exact=True)).to_have_value(key(crew.npc))
    expect(page.locator(".combatant.acting .who")).to_contain_text("Tomás")

    page.get_by_role("button", name="A dog").click()
    expect(page.locator("#outlook")).to_contain_text("Choose a character")
    expect(page.get_by_label("Narration", exact=True)).to_have_value("Mud flies.")
