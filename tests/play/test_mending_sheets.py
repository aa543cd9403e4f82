"""After a mend, d100's sheets are what the entries that still stand make them."""

from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.play.actions import characters
from campaign.play.board import Board
from campaign.play.mending import MendPlan
from campaign.play.models import Question, Recipe
from rules.d100.attacks import Attack
from rules.d100.clock import PassTime
from rules.d100.first_aid import Treat
from rules.d100.harm import Harm
from rules.d100.initiative import Initiative
from rules.d100.orders import Action
from rules.d100.sheet import Cause, State
from rules.d100.turn_actions import ReadyWeapon
from rules.dice import parse
from tests.support.cast import key
from tests.support.desk import error
from tests.support.mending import CONFIRM, confirm, leftovers, mend, play, preview


def fall(victim, damage):
    return Harm(key(victim), parse(str(damage)), Cause.FALL)


def shot(cast):
    return Attack(key(cast.npc), key(cast.ines), "f1")


def grades(cast, character):
    return {key: wound.severity for key, wound in cast.state(character).wounds.items()}


@pytest.fixture
def mortal(cast, dice):
    """Body 73, with 17 taken, then 40, then 20. The GM is asked whether he dies."""
    characters.amend(cast.gm, cast.npc, replace(cast.state(cast.npc), body=73), "")
    play(cast, dice, fall(cast.npc, 17), None, 2)
    forty = play(cast, dice, fall(cast.npc, 40))
    return forty, cast.roll(fall(cast.npc, 20))


def test_a_later_wound_is_graded_anew_and_its_death_is_not_asked_again(cast, mortal):
    forty, resolution = mortal
    cast.finish(cast.choose(resolution, 0))
    death = cast.entries.last().number
    page = preview(cast, forty)
    unrolled, uncaused = leftovers(page)
    assert "a roll that was never made (Body roll against a wound)" in unrolled
    assert f"It followed from #{death - 1}, which would no longer lead to it" in uncaused
    confirm(cast, page)
    assert cast.state(cast.npc).state is State.DEAD
    page = preview(cast, death)
    assert "asked again" not in page.text
    assert "void that one instead" not in page.text
    confirm(cast, page)
    assert grades(cast, cast.npc) == {"w1": "moderate", "w3": "moderate"}
    assert (cast.state(cast.npc).hit_points, cast.state(cast.npc).incapacity) == (36, None)
    assert "The queue is empty" in cast.browser("gm").get("/queue/").text


def test_a_death_that_is_still_to_be_decided_is_closed_with_its_cause(cast, mortal):
    forty, resolution = mortal
    page = preview(cast, forty)
    assert "will be closed. The stranger is no longer mortally wounded." in page.text
    confirm(cast, page)
    resolution.refresh_from_db()
    assert resolution.agenda == []
    assert Question.objects.get().reason == "not_mortal"


def test_a_wound_added_by_an_unlogged_edit_stays_and_is_graded_anew(cast, dice):
    forty = play(cast, dice, fall(cast.npc, 40))
    wounded, _key = replace(cast.state(cast.npc), speed=70).wounded(30, Cause.FIRE)
    characters.amend(cast.gm, cast.npc, wounded, "")
    assert grades(cast, cast.npc)["w2"] == "mortal"
    mend(cast, forty)
    assert (grades(cast, cast.npc), cast.state(cast.npc).speed) == ({"w2": "severe"}, 70)


def test_edits_between_mends_are_kept_by_a_mend_that_reaches_further_back(cast, dice):
    first, second = play(cast, dice, fall(cast.npc, 5)), play(cast, dice, fall(cast.npc, 6))
    characters.amend(cast.gm, cast.npc, replace(cast.state(cast.npc), mind=11), "")
    mend(cast, second)
    characters.amend(cast.gm, cast.npc, replace(cast.state(cast.npc), soul=12), "")
    mend(cast, first)
    state = cast.state(cast.npc)
    assert (state.taken, state.mind, state.soul) == (0, 11, 12)


def test_a_confirmation_does_not_hold_across_an_unlogged_edit(cast, dice):
    page = preview(cast, play(cast, dice, fall(cast.npc, 5)))
    characters.amend(cast.gm, cast.npc, replace(cast.state(cast.npc), mind=11), "")
    page = page.press(CONFIRM)
    assert "A sheet has changed since your preview" in error(page)
    confirm(cast, page)


def test_a_later_miss_stays_a_miss_without_the_penalty_that_made_it_one(cast, dice):
    wound = play(cast, dice, fall(cast.npc, 15), None, 2)
    play(cast, dice, shot(cast), 60)
    mend(cast, wound)
    assert (cast.state(cast.ines).taken, cast.state(cast.npc).firearms["f1"].loaded) == (0, 20)


def test_a_later_hit_is_graded_anew_under_the_penalty_that_it_was_rolled_with(cast, dice):
    own = play(cast, dice, fall(cast.npc, 15), None, 2)
    earlier = play(cast, dice, fall(cast.ines, 50))
    dice.load(cast.gm, 10)
    cast.finish(cast.choose(cast.roll(shot(cast)), 1))
    characters.rename(cast.gm, cast.ines, "Inés María")
    variant = cast.state(cast.ines).wounds["w2"].variant
    mend(cast, own)
    mend(cast, earlier)
    assert grades(cast, cast.ines) == {"w2": "light"}
    assert cast.state(cast.ines).wounds["w2"].variant == variant


def test_a_reload_takes_fewer_spare_rounds_once_a_shot_is_voided(cast, dice):
    state = cast.state(cast.npc)
    gun = replace(state.firearms["f1"], spare=10)
    characters.amend(cast.gm, cast.npc, state.with_weapon("f1", gun), "")
    miss = play(cast, dice, shot(cast), 90)
    play(cast, dice, ReadyWeapon(key(cast.npc), "f1", Action.RELOAD))
    mend(cast, miss)
    assert cast.state(cast.npc).firearms["f1"] == gun


def test_voiding_first_aid_lets_the_wound_bleed_in_the_time_since(cast, dice):
    play(cast, dice, fall(cast.ines, 30))
    aid = play(cast, dice, Treat(key(cast.tomas), key(cast.ines), "w1"), 12)
    play(cast, dice, PassTime((key(cast.ines),), 20))
    mend(cast, aid)
    assert cast.state(cast.ines).taken == 34


def test_an_overridden_hit_is_graded_anew_like_any_other(cast, dice):
    first = play(cast, dice, fall(cast.ines, 10))
    miss = play(cast, dice, shot(cast), 73)
    mend(cast, miss, "override", ruling="success").press("Inés clings to life, out of action")
    assert grades(cast, cast.ines)["w2"] == "mortal"
    mend(cast, first)
    assert grades(cast, cast.ines) == {"w2": "severe"}


def test_recipes_from_before_a_field_was_added_are_worked_out_again(cast, dice):
    def older(data):
        if isinstance(data, dict):
            return {k: older(v) for k, v in data.items() if k not in ("stanched", "strained")}
        return list(map(older, data)) if isinstance(data, list) else data

    first = play(cast, dice, fall(cast.ines, 35))
    cast.finish(cast.choose(cast.roll(fall(cast.ines, 30)), 1))
    for recipe in Recipe.objects.all():
        recipe.before, recipe.changes = older(recipe.before), older(recipe.changes)
        recipe.save()
    page = preview(cast, first)
    assert not any("by hand" in leftover for leftover in leftovers(page))
    confirm(cast, page)
    assert grades(cast, cast.ines) == {"w2": "severe"}


def test_a_mend_takes_no_more_queries_for_a_longer_log(cast, dice):
    def queries():
        with CaptureQueriesContext(connection) as made:
            MendPlan(cast.entries.get(number=first)).void()
        return len(made)

    first = play(cast, dice, fall(cast.ines, 1))
    play(cast, dice, fall(cast.ines, 1))
    few = queries()
    cast.roll(*[fall(cast.ines, 1)] * 10)
    assert queries() == few


def test_the_preview_has_the_gms_own_words_for_a_wound(cast, dice):
    first, _second = play(cast, dice, fall(cast.ines, 5)), play(cast, dice, fall(cast.ines, 6))
    characters.describe_wounds(cast.gm, cast.ines, {"w2": "A split lip."})
    page = preview(cast, first)
    shown = page.texts(".side-by-side > :last-child .wound-text")
    confirm(cast, page)
    assert cast.browser("ana").get(cast.ines).texts(".wound-text")[:1] == shown == ["A split lip."]


@pytest.mark.parametrize(
    "way", [{"how": "correct", "modifier": "+10"}, {"how": "override", "ruling": "success"}]
)
def test_the_preview_words_the_outcome_as_the_card_will(cast, dice, way):
    page = preview(cast, play(cast, dice, shot(cast), 70), **way)
    assert page.texts("[name=ruling] option")[0] == "Inés is hit"
    assert "The outcome will be: Inés is hit" in page.text
    confirm(cast, page)
    assert "Inés is hit" in cast.browser("ana").get(cast.scene).texts(".roll .result")


def test_the_previews_tracker_is_the_one_that_the_scene_then_shows(cast, dice):
    play(cast, dice, Initiative((key(cast.ines), key(cast.npc))), [(100, 10), (100, 60)])
    number = cast.entries.count()
    cast.finish(cast.choose(cast.roll(fall(cast.npc, 80)), 0))
    assert Board(cast.campaign).table[key(cast.npc)].retired
    page = preview(cast, number)
    [shown] = page.texts("#then .tracker")
    confirm(cast, page)
    assert cast.browser("gm").get(cast.scene).texts(".tracker") == [shown]
    assert "out of the fight" not in shown


def set_body(cast, character, body):
    page = cast.browser("gm").get(cast.url("edit_character", character.uuid))
    page.press("Save", {"sheet-body": str(body)})
    assert cast.state(character).body == body


def test_a_new_body_changes_a_grade_only_across_the_last_hit_point(cast, dice):
    set_body(cast, cast.npc, 80)
    play(cast, dice, fall(cast.npc, 10))
    play(cast, dice, fall(cast.npc, 35), None, 2)
    for body, second in [(46, "severe"), (45, "mortal"), (40, "mortal"), (90, "moderate")]:
        set_body(cast, cast.npc, body)
        assert grades(cast, cast.npc) == {"w1": "light", "w2": second}, body


@pytest.mark.parametrize(("body", "grade"), [(35, "mortal"), (40, "severe")])
def test_a_void_grades_a_wound_against_a_body_edited_since(cast, dice, body, grade):
    set_body(cast, cast.npc, 45)
    first = play(cast, dice, fall(cast.npc, 9))
    cast.finish(cast.choose(cast.roll(fall(cast.npc, 36)), 1))
    set_body(cast, cast.npc, body)
    confirm(cast, preview(cast, first))
    assert grades(cast, cast.npc) == {"w2": grade}


def test_a_shot_is_not_rolled_again_at_someone_who_has_died_since(cast, dice):
    miss = play(cast, dice, shot(cast), 98)
    characters.amend(cast.gm, cast.ines, replace(cast.state(cast.ines), state=State.DEAD), "Fever")
    assert "Inés has died since this roll. Void it" in error(preview(cast, miss, "again"))
