"""Minds, contests, first aid, the clock and the armoury, from the pages."""

import pytest

from rules.d100.harm import Harm
from rules.d100.sheet import Cause
from rules.dice import parse
from tests.support.cast import key
from tests.support.desk import error, fill, free_roll


def sheet(cast):
    return cast.browser("ana").get(cast.ines)


@pytest.fixture
def bleeding(cast):
    cast.finish(cast.roll(Harm(key(cast.ines), parse("30"), Cause.BLADE)))
    return cast


@pytest.fixture
def breaking(cast, dice):
    dice.load(cast.gm, 90)
    return fill(free_roll(cast), "challenge", "Roll", actors=key(cast.ines), horror="The well")


def test_the_player_picks_how_their_character_breaks(cast, breaking):
    breaking.press("Inés’s player chooses how they break down").press(
        "Finish", {"narration": "Well?"}
    )
    assert "freezes" not in cast.browser("ben").get(cast.scene).text
    scene = cast.browser("ana").get("/").follow("Inés breaks down. How?")
    scene.press("Inés freezes on the spot")
    assert sheet(cast).texts(".condition") == ["Paralysis: under the GM’s control"]
    assert "no longer open" in scene.press("Inés panics and runs").text
    assert "breaks down. How?" not in cast.browser("ana").get("/").text


def test_a_question_goes_away_when_the_character_calms_down(cast, breaking):
    fill(breaking.press("Inés’s player chooses how they break down"), "calm", "Calm down")
    assert "breaks down. How?" not in cast.browser("ana").get("/").text
    assert sheet(cast).texts(".condition") == []


def test_a_companion_helps_with_soul_at_minus_thirty(cast, dice, breaking):
    desk = breaking.press("Inés panics and runs")
    dice.load(cast.gm, 30)
    desk = fill(desk, "calm", "Calm down", helper=key(cast.tomas))
    assert "60 Soul −30 no fitting skill = 30 30 ≤ 30 It works" in desk.text
    assert sheet(cast).texts(".condition") == []


def test_a_contest_of_one_skill_goes_on_until_one_side_fails(cast, dice):
    dice.load(cast.gm, [(100, 10), (100, 20)], [(100, 90), (100, 20)])
    both = [key(cast.ines), key(cast.tomas)]
    desk = fill(free_roll(cast), "contest", None, actors=both)
    assert "50.0% Inés wins" in desk.text
    desk.press("Roll")
    assert cast.browser("ana").get(cast.scene).with_cards().texts(".card-result") == [
        "Still undecided",
        "Tomás wins",
    ]


def test_in_a_contest_of_different_skills_the_higher_success_wins(cast, dice):
    dice.load(cast.gm, [(100, 41), (100, 39)])
    sides = {f"{key(cast.ines)}-ability": "fight", f"{key(cast.tomas)}-ability": "notice"}
    both = [key(cast.ines), key(cast.tomas)]
    desk = fill(free_roll(cast), "contest", "Roll", actors=both, manner="different", **sides)
    assert desk.texts(".card-result") == ["Inés wins"]


def test_time_passes_only_after_its_preview(bleeding):
    desk = free_roll(bleeding, "time")
    desk = desk.press("Advance time", {"time-amount": "3", "time-unit": "60"})
    assert "Check the preview below" in error(desk)
    assert "Inés’s hit points 30 → 0, bleeds out" in desk.text
    assert bleeding.state(bleeding.ines).taken == 30
    desk = desk.press("Update odds", {"time-amount": "35", "time-unit": "1"})
    assert "30 → 23, worsens to −30" in desk.text
    desk.press("Advance time")
    assert bleeding.state(bleeding.ines).taken == 37
    assert "Game time passed 35 min" in bleeding.browser("ana").get(bleeding.scene).text


def test_a_treated_wound_reads_as_treated_and_has_to_rest(bleeding, dice):
    cast = bleeding
    cast.declare("bind her side", "first_aid", cast.ines, character=cast.tomas)
    assert "Bleeds until it is treated" in sheet(cast).text
    dice.load(cast.gm, 40)
    desk = cast.browser("gm").get("/queue/").press("Roll")
    assert cast.state(cast.ines).taken == 16
    assert sheet(cast).texts(".wound")[0] == (
        "Severe wound treated Cleaned, drawn shut and bound. "
        "Can be treated again in 1 day of game time."
    )
    assert "cannot be treated for another" in error(desk.press("Roll"))


def test_the_gms_words_for_a_wound_stay_on_its_card_after_treatment(bleeding):
    cast, gm = bleeding, bleeding.browser("gm")
    gm.get(cast.url("wounds", cast.ines)).press("Save", {"wound-w1": "Her side is open."})
    gm.get(cast.url("wounds", cast.ines)).press(
        "Save", {"sheet-w1-treated": "on", "reason": "a medic"}
    )
    assert sheet(cast).texts(".wound-text")[0] == "Her side is open."
    assert sheet(cast).texts(".wound .help")[0] == "Cleaned, drawn shut and bound."
    gm.get(cast.url("wounds", cast.ines)).press("Save", {"wound-w1": "Nine neat stitches."})
    assert sheet(cast).texts(".wound-text") == ["Nine neat stitches.", "Her side is open."]


def test_a_stunned_characters_intention_opens_at_the_roll_to_recover(bleeding, dice):
    bleeding.declare()
    dice.load(bleeding.gm, 30)
    desk = bleeding.browser("gm").get("/queue/").press("Roll")
    assert "60 Body ÷2 = 30 30 ≤ 30 Recovers" in desk.text
    assert "Stunned" not in sheet(bleeding).texts(".condition")


def test_the_armoury_is_edited_and_its_weapons_handed_out(cast):
    gm = cast.browser("gm")
    armoury = gm.get(cast.url("cast")).follow("Armoury")
    assert "cannot hold more" in error(armoury.press("Save", {"sheet-firearm-f1-loaded": "99"}))
    armoury.press("Save", {"sheet-firearm-f5-name": "Grease gun", "sheet-melee-m1-remove": "on"})
    editor = gm.get(cast.url("edit_character", cast.tomas))
    assert "Knife" not in editor.text
    editor.press("Save", {"sheet-armoury": ["f5", "m2"], "reason": "found in the van"})
    weapons = cast.state(cast.tomas).weapons.values()
    assert [str(weapon.name) for weapon in weapons] == ["Grease gun", "Crowbar"]


def test_several_npcs_are_made_at_once_as_fresh_copies_of_another(cast):
    cast.finish(cast.roll(Harm(key(cast.npc), parse("5"), Cause.BLADE)))
    values = {"name": "Looter", "stock": key(cast.npc), "count": "2"}
    cast.browser("gm").get(cast.url("cast")).press("Add NPC", values)
    made = cast.campaign.characters.filter(true_name__startswith="Looter").order_by("pk")
    assert [(npc.name, npc.sheet_state.hit_points) for npc in made] == [
        ("Looter 1", 70),
        ("Looter 2", 70),
    ]
