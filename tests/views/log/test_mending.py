import json

import pytest

from campaign.ledger.disclose import disclose
from campaign.ledger.models import Entry
from campaign.play.actions import characters
from campaign.play.board import Board
from campaign.table.models import Viewer
from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.clock import PassTime
from rules.d100.first_aid import Treat
from rules.d100.harm import Harm
from rules.d100.initiative import Initiative
from rules.d100.sheet import Cause, Characteristic
from rules.dice import parse
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.interludes import Rest
from rules.two_d20.sheet import Weapon
from rules.two_d20.sides import Reroll, Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.spends import Spend
from tests.support.cast import key
from tests.support.crew import d6, d20
from tests.support.desk import error, free_roll, orders
from tests.support.mending import CONFIRM, leftovers, mend, preview


def shot(cast, dice, *throws, **manner):
    dice.load(cast.gm, *throws)
    number = cast.entries.count()
    cast.finish(cast.roll(Attack(key(cast.npc), key(cast.ines), "f1"), **manner))
    return number


def card(cast, number, role="ana"):
    return cast.browser(role).get(cast.url("entry", number)).texts(".card")[0]


def test_voiding_a_shot_undoes_its_wound_its_bullet_and_its_stun(cast, dice):
    before = cast.state(cast.ines), cast.state(cast.npc)
    number = shot(cast, dice, 20, 90)
    assert cast.state(cast.ines).stun
    page = preview(cast, number, "void")
    assert "are undone with it" in page.text
    assert cast.state(cast.ines).taken == 20
    page.press(CONFIRM)
    assert (cast.state(cast.ines), cast.state(cast.npc)) == before
    assert f"Voided by #{number + 2}: my mistake" in card(cast, number)
    assert f"Undone by #{number + 2}" in card(cast, number + 1)
    assert len(cast.browser("ana").get(cast.scene).with_cards().texts(".card.mended")) == 2
    assert (cast.entries.last().type, cast.entries.last().visibility) == ("void", "sealed")
    assert "already been fixed" in cast.browser("gm").get(cast.url("mend", number)).text


def test_later_events_are_listed_and_stand(cast, dice):
    first = shot(cast, dice, 37)
    cast.finish(cast.roll(PassTime((key(cast.ines),), 10)))
    shot(cast, dice, 9)
    page = preview(cast, first, "void")
    assert "These later cards stay as they are" in page.text
    assert [title[:11] for title in page.texts("#then .card-title")] == [
        "Time passes",
        "The strange",
    ]
    page.press(CONFIRM)
    assert cast.state(cast.ines).taken == 9
    assert cast.state(cast.npc).firearms["f1"].loaded == 20


def test_a_new_wound_does_not_take_the_words_of_one_that_was_voided(cast, dice):
    number = shot(cast, dice, 9)
    characters.describe_wounds(cast.gm, cast.ines, {"w1": "A hole in her hat."})
    mend(cast, number, "void")
    shot(cast, dice, 9)
    assert "hat" not in cast.browser("ana").get(cast.ines).texts(".wound-text")[0]


def test_the_desk_asks_for_no_description_of_a_wound_that_was_voided(cast, dice):
    number = cast.entries.count()
    resolution = cast.roll(Harm(key(cast.ines), parse("9"), Cause.FALL))
    assert cast.browser("gm").get(resolution).soup.select("textarea[name^=wound-]")
    assert not mend(cast, number, "void").soup.select("textarea[name^=wound-]")


def test_voiding_a_killing_blow_brings_the_dead_back(cast):
    number = cast.entries.count()
    cast.finish(cast.choose(cast.roll(Harm(key(cast.ines), parse("70"), Cause.FALL)), 0))
    mend(cast, number, "void")
    cast.ines.refresh_from_db()
    assert (cast.ines.status, cast.state(cast.ines).hit_points) == ("active", 60)


def test_voiding_a_roll_drops_the_choice_that_it_raised(cast):
    number = cast.entries.count()
    resolution = cast.roll(Harm(key(cast.ines), parse("70"), Cause.FALL))
    desk = mend(cast, number, "void")
    assert desk.path == resolution.get_absolute_url()
    assert not error(desk.press("Finish"))


def test_a_correction_reads_the_same_dice_and_warns_when_they_are_sealed(cast, dice):
    number = shot(cast, dice, 70)
    assert "whether the dice lie between the two" in preview(cast, number, "correct", "+10").text
    mend(cast, number, "correct", "+10")
    assert cast.state(cast.ines).taken == 50
    assert cast.state(cast.npc).firearms["f1"].loaded == 20
    told = card(cast, number + 1)
    assert "on the same dice: my mistake +10 the dark Inés is hit Inés · Severe wound" in told
    assert "70" not in told
    assert json.loads(cast.entries.last().detail)["dice"] == []

    mend(cast, number + 1, "correct", "−10")
    assert cast.state(cast.ines).taken == 0


def test_a_correction_that_changes_no_outcome_rolls_nothing_again(cast, dice):
    number = shot(cast, dice, 20, 90)
    before = cast.state(cast.ines)
    mend(cast, number, "correct", "+10")
    assert (cast.rolls.count(), cast.state(cast.ines)) == (2, before)
    mend(cast, number + 2, "void")
    assert cast.state(cast.ines).stun is None


def test_a_miss_corrected_to_a_hit_adds_to_wounds_taken_since(cast, dice):
    number = shot(cast, dice, 70)
    shot(cast, dice, 12)
    desk = mend(cast, number, "correct", "+10")
    assert {w.damage: w.severity for w in cast.state(cast.ines).wounds.values()} == {
        50: "severe",
        12: "mortal",
    }
    assert desk.texts("[name=narration]") == ["So it goes."]
    assert "So it goes." in cast.browser("ana").get(cast.scene).texts(".post")[1]
    assert not error(desk.press("Inés clings to life, out of action").press("Finish"))


def test_correcting_a_shot_from_an_earlier_round_leaves_this_round_alone(cast, dice):
    dice.load(cast.gm, [(100, 10), (100, 60)])
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.npc)))))
    dice.load(cast.gm, None, 9)
    free_roll(cast).press("Resolve round", orders((cast.npc, "move", "fire:f1:single"))).press(
        "Finish"
    )
    stage = Board(cast.campaign, cast.scene).table.stage
    mend(cast, cast.rolls.last().number, "correct", "-60")
    assert cast.state(cast.ines).taken == 0
    assert Board(cast.campaign, cast.scene).table.stage == stage


def test_an_override_to_a_hit_wounds_and_gives_no_die_away(cast, dice):
    number = shot(cast, dice, 73)
    mend(cast, number, "override", ruling="success")
    assert cast.state(cast.ines).taken == 50
    assert f"in place of #{number}: my mistake Inés is hit Inés · Severe" in card(cast, number + 1)
    summary = json.loads(cast.entries.last().summary)
    assert (summary["modifiers"], summary["facts"].get("target")) == ([], None)


def test_a_correction_of_an_override_reads_the_first_dice_and_the_log_verifies(cast, dice):
    number = shot(cast, dice, 73)
    mend(cast, number, "override", ruling="success")
    mend(cast, number + 1, "correct", modifier="-10")  # which verifies each reader's log
    assert json.loads(cast.entries.last().detail)["reused"] == [{"sides": 100, "face": 73}]
    assert cast.state(cast.ines).taken == 0


def test_a_fumble_can_be_ruled_a_success(cast, dice):
    dice.load(cast.gm, 100)
    cast.finish(cast.roll(SkillCheck(key(cast.ines), Ability(Characteristic.BODY, "athletics"))))
    number = cast.rolls.get().number
    mend(cast, number, "override", ruling="success")
    assert card(cast, number + 1).endswith("my mistake Success")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"reason": ""}, "Reason for the fix: This field is required"),
        ({"how": "correct"}, "have not changed"),
    ],
)
def test_a_mend_with_no_reason_or_no_change_is_refused(cast, dice, values, cause):
    page = preview(cast, shot(cast, dice, 9), "void")
    assert cause in error(page.press(CONFIRM, values))
    assert cast.entries.last().type == "roll"


def test_a_confirmation_holds_only_for_what_was_shown(cast, dice):
    page = preview(cast, shot(cast, dice, 9), "void")
    assert "changed the form" in error(page.press(CONFIRM, {"how": "override"}))
    shot(cast, dice, 9)
    assert "The log has new entries" in error(page.press(CONFIRM))
    assert cast.state(cast.ines).taken == 18


def test_voiding_a_test_takes_back_what_momentum_it_can(crew, dice):
    dice.load(crew.gm, d20(1, 1))
    crew.finish(
        crew.roll(SkillTest(Side(key(crew.ines), "agility", "move", bought=0, critical=True)))
    )
    number = crew.rolls.get().number
    crew.finish(crew.roll(Spend(key(crew.tomas), "fact")))
    mend(crew, number, "void")
    assert (crew.pools, crew.state(crew.ines).fortune) == ((0, 4), 3)
    assert "Momentum 3 → 0" in crew.browser("ana").get(crew.url("pools")).texts(".card")[0]


def test_correcting_the_difficulty_of_a_hit_keeps_its_damage(crew, dice):
    dice.load(crew.gm, d20(1, 5), d6(2, 2, 2))
    aim = Aim(Purpose.ATTACK, key(crew.npc), "a1")
    crew.finish(crew.roll(SkillTest(Side(key(crew.ines), "coordination", "fight"), aim=aim)))
    number = crew.rolls.first().number
    mend(crew, number, "correct", "+1")
    assert (crew.pools, crew.state(crew.npc).stress, crew.rolls.count()) == ((1, 4), 5, 2)
    mend(crew, number + 2, "correct", "+3")
    assert (crew.pools, crew.state(crew.npc).stress) == ((0, 4), 0)


def test_voiding_a_shot_after_its_round_ends_the_stun_and_restores_the_order(cast, dice):
    dice.load(cast.gm, [(100, 10), (100, 60)])
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.npc)))))
    dice.load(cast.gm, None, 37)
    free_roll(cast).press("Resolve round").press("Finish")
    mend(cast, cast.rolls.last().number, "void")
    order = cast.browser("ana").get(cast.scene).texts(".tracker .who")
    assert order == ["The stranger has a voided action to take again", "Inés"]
    assert cast.state(cast.ines).stun is None


def test_voiding_the_treatment_of_a_voided_wound_touches_no_other(cast, dice):
    first = shot(cast, dice, 20, 5)
    dice.load(cast.gm, 12)
    cast.finish(cast.roll(Treat(key(cast.tomas), key(cast.ines), "w1")))
    treatment = cast.rolls.last().number
    mend(cast, first, "void")
    shot(cast, dice, 9)
    mend(cast, treatment, "void")
    assert cast.state(cast.ines).taken == 9


def test_a_corrected_hit_is_not_graded_against_a_wound_that_was_voided(cast, dice):
    first, second = shot(cast, dice, 37), shot(cast, dice, 70)
    mend(cast, first, "void")
    mend(cast, second, "correct", "+10")
    assert [wound.severity for wound in cast.state(cast.ines).wounds.values()] == ["severe"]


def test_a_choice_that_has_lost_its_point_does_not_stop_the_scene(cast):
    resolution = cast.roll(Harm(key(cast.ines), parse("70"), Cause.FALL))
    gm = cast.browser("gm")
    gm.get(cast.url("wounds", cast.ines)).press(
        "Save", {"sheet-state": "dead", "reason": "the fall"}
    )
    assert not error(gm.get(resolution).press("Finish"))


def test_voiding_what_halted_a_round_leaves_that_turn_and_the_rest_for_the_gm(cast, dice):
    dice.load(cast.gm, [(100, 60), (100, 10)])
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.npc)))))
    dice.load(cast.gm, None, 1)
    free_roll(cast).press("Resolve round", orders((cast.ines, "move", "fire:f1:single")))
    desk = mend(cast, cast.rolls.last().number, "void")
    assert cast.entries.last().type == "void"
    assert desk.texts("#panel .order .who b") == ["Inés", "The stranger (Eusebio Marrow)"]


def test_voiding_a_hit_from_before_a_rest_leaves_later_stress_alone(crew):
    def blow(damage):
        return Damage(Strike(key(crew.ines), Weapon(dice=0), bonus=damage))

    number = crew.entries.count()
    crew.finish(crew.roll(blow(4), Rest((key(crew.ines),)), blow(3)))
    assert not leftovers(preview(crew, number, "void"))
    mend(crew, number, "void")
    assert crew.state(crew.ines).stress == 3


def climb(crew, reroll):
    return crew.roll(SkillTest(Side(key(crew.ines), "agility", "move", reroll=reroll)))


def test_a_rerolled_test_is_corrected_at_its_reroll_on_the_same_dice(crew, dice):
    dice.load(crew.gm, d20(15, 16), d20(3, 17))
    crew.finish(climb(crew, Reroll.IF_FAILED))
    first, second = (entry.number for entry in crew.rolls)
    page = crew.browser("gm").get(crew.url("mend", first))
    assert "Correct modifiers" not in page.text
    assert f"the one to correct or override: #{second}" in page.text
    mend(crew, second, "correct", "+1")
    assert "= 2 needed 3 ✓ 17 miss 1 success Failure" in card(crew, second + 1)
    assert (crew.rolls.count(), crew.state(crew.ines).fortune) == (2, 2)


def test_an_override_never_spends_a_players_fortune(crew, dice):
    dice.load(crew.gm, d20(5, 16))
    crew.finish(climb(crew, Reroll.IF_FAILED))
    number = crew.rolls.get().number
    options = crew.browser("gm").get(crew.url("mend", number)).texts("[name=ruling] option")
    assert [option.partition(":")[0] for option in options][:-1] == ["Failure"]
    mend(crew, number, "override", ruling="failure")
    assert crew.state(crew.ines).fortune == 3


def test_voiding_an_answer_puts_the_question_again(crew, dice):
    dice.load(crew.gm, d20(5, 16))
    climb(crew, Reroll.ASK)
    crew.browser("ana").get(crew.scene).press("Inés lets the dice stand")
    mend(crew, crew.entries.last().number, "void")
    assert "Does Inés spend Fortune" in crew.browser("ana").get("/").text


def disclosed(cast, number):
    reader = Viewer.of(cast.ana)
    return disclose(Entry.objects.for_reader(reader).filter(number=number), reader)[0]


def test_opening_one_roll_shows_its_dice_for_good_and_never_its_effects(cast, dice):
    number = shot(cast, dice, 9, secret=True)
    other = shot(cast, dice, 8)
    page = cast.browser("gm").get(cast.url("entry", number)).follow("Reveal to everyone")
    assert "cannot be undone" in page.text
    assert disclosed(cast, number).summary is None
    page.press("Reveal permanently")
    told = card(cast, number)
    assert "Rolled in secret, and revealed by" in told
    assert "1 other hidden roll within ten entries" in told
    assert "09 ≤ 65 Inés is hit" in told
    assert "Damage" not in told
    assert disclosed(cast, number).effects is None
    assert disclosed(cast, other).detail is None


def test_opening_a_roll_opens_its_mends_and_later_mends_are_open(cast, dice):
    number = shot(cast, dice, 70, secret=True)
    mend(cast, number, "correct", "+1")
    cast.browser("gm").get(f"{cast.url('open_rolls')}?entry={number}").press("Reveal permanently")
    assert "Corrected by" in card(cast, number)
    assert "70 > 66" in card(cast, number + 1)
    mend(cast, number + 1, "void")
    assert cast.entries.last().visibility == "open"


def test_a_roll_from_a_post_that_only_gms_see_is_voided_in_the_open_once_opened(cast, dice):
    dice.load(cast.gm, 90)
    cast.finish(cast.roll(Attack(key(cast.npc), key(cast.ines), "f1"), secret=True), "")
    number = cast.rolls.get().number
    cast.browser("gm").get(f"{cast.url('open_rolls')}?entry={number}").press("Reveal permanently")
    mend(cast, number, "void")
    assert "Voided by" in card(cast, number)


def test_every_hidden_roll_is_opened_at_once(cast, dice):
    numbers = [shot(cast, dice, 9, secret=True), shot(cast, dice, 8)]
    page = cast.browser("gm").get(cast.url("open_rolls"))
    assert "Entries with hidden dice: 1. Secret entries: 1." in page.text
    page.press("Reveal permanently")
    assert all(disclosed(cast, number).detail for number in numbers)
    assert "no hidden" in cast.browser("gm").get(cast.url("open_rolls")).text


def test_a_name_logged_before_its_alias_is_withheld_until_revealed(cast, dice):
    characters.rename(cast.gm, cast.npc, "Eusebio Marrow")
    number = shot(cast, dice, 9)
    characters.rename(cast.gm, cast.npc, "Eusebio Marrow", "The miller")
    assert "The miller shoots" in card(cast, number)
    assert "Eusebio" not in json.dumps(disclosed(cast, number).as_json())
    characters.introduce(cast.gm, cast.npc, reveal=True)
    assert "Eusebio Marrow shoots" in card(cast, number)
