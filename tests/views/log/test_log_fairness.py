from campaign.ledger.append import EntryContent, EntrySpec, append
from campaign.ledger.fairness import count_open_faces
from campaign.play.actions import mending
from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.dice import parse
from rules.plain_dice import PlainRoll
from tests.secrecy.walk import undone
from tests.support.cast import key


def check(cast, character, **manner):
    step = SkillCheck(key(character), Ability.of(cast.state(character), "athletics"), ())
    cast.roll(step, **manner)
    return cast.entries.last().number


def page(cast, role="ana", **query):
    return cast.browser(role).get(cast.url("fairness"), data=query)


def thrown(page):
    return [int(count) for count in page.texts(".chart tbody td:nth-of-type(1)")]


def test_a_campaign_without_dice_says_so(cast):
    assert "no public dice to chart yet" in page(cast).text


def test_open_dice_are_charted_for_the_campaign_and_for_each_character(cast, dice):
    dice.load(cast.gm, 10, 12, 95)
    for character in (cast.ines, cast.ines, cast.tomas):
        check(cast, character)
    whole = cast.browser("ana").get(cast.url("log")).follow("Are the dice fair?")
    assert thrown(whole) == [1, 1, 0, 0, 0, 0, 0, 0, 0, 1]
    assert thrown(whole.follow("Tomás")) == [0] * 9 + [1]
    assert whole.texts("#throwers tbody tr")[0] == "Inés 2d100 11.0 (50.5) Too few to tell"
    heights = [int(bar["height"]) for bar in whole.soup.select(".chart-bar")]
    assert [height > 0 for height in heights] == [count > 0 for count in thrown(whole)]
    assert whole.soup.select("[style], style") == []


def test_hidden_dice_never_enter_it_and_voided_ones_do(cast, dice):
    dice.load(cast.gm, 5, 15, 95)
    voided = check(cast, cast.ines)
    check(cast, cast.tomas, secret=True)
    cast.roll(Attack(key(cast.npc), key(cast.ines), "f1"))
    append(EntrySpec("void", "void", cast.gm, refers=voided), EntryContent())
    mending.open_rolls(cast.gm)
    assert thrown(page(cast)) == [1] + [0] * 9
    assert str(page(cast, "gm").soup.select("main")) == str(page(cast).soup.select("main"))
    assert page(cast, character=key(cast.tomas)).status == 404


def test_an_npc_goes_by_its_alias_for_a_gm_too(cast):
    check(cast, cast.npc)
    html = page(cast, "gm", character=key(cast.npc)).html
    assert ("The stranger" in html, "Eusebio" in html) == (True, False)


def test_each_size_has_its_chart_and_enough_dice_get_a_reading(cast):
    cast.roll(PlainRoll(parse("40d6+3d20+2d37")))
    shown = page(cast)
    assert shown.texts(".chart h2") == ["d20: 3 dice", "d6: 40 dice"]
    few, enough = shown.texts(".chart-reading")
    assert "Too few to tell" in few
    assert "Fair dice fall" in enough
    assert "2 dice of unusual sizes" in shown.text


def test_the_count_keeps_up_and_forgets_a_history_that_is_gone(cast):
    with undone():
        for total in (3, 6):
            cast.roll(PlainRoll(parse("3d6")))
            assert count_open_faces(cast.campaign).total() == total
    for _ in range(3):
        cast.roll(PlainRoll(parse("1d20")))
    assert {sides for _who, sides, _face in count_open_faces(cast.campaign)} == {20}
