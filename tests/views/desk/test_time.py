"""What time, a rest or the end of a scene changes is said beforehand and on the card."""

from dataclasses import replace

import pytest

from campaign.play.actions import characters
from rules.d100.first_aid import Treat
from rules.d100.harm import Harm
from rules.d100.initiative import Initiative
from rules.d100.sheet import Cause
from rules.dice import parse
from rules.engine import Text
from rules.two_d20.interludes import AdjustPools
from rules.two_d20.sheet import Injury
from rules.two_d20.spends import Spend, UseFortune
from tests.support.cast import key
from tests.support.desk import error, fill, free_roll


def last_card(cast):
    return cast.browser("ben").get(cast.scene).with_cards().texts(".card")[-1]


def forecast(desk):
    return " ".join(desk.texts(".forecast"))


def stab(cast, damage):
    cast.finish(cast.roll(Harm(key(cast.ines), parse(damage), Cause.BLADE)))


def first_aid(cast, button, **values):
    return fill(free_roll(cast), "treat", button, healer=key(cast.tomas), **values)


def test_a_stun_that_time_ends_in_a_fight_is_announced(cast):
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.npc)))))
    stab(cast, "30")
    desk = fill(free_roll(cast), "time", None, amount="35")
    told = "No longer stunned: Inés Weakens from loss of blood: Inés"
    assert told in forecast(desk)
    desk.press("Advance time")
    assert last_card(cast).endswith(f"35 min For Inés and The stranger. {told}")


def test_time_that_would_end_a_stun_waits_for_its_preview(cast, dice):
    dice.load(cast.gm, None, 99)
    stab(cast, "20")
    desk = fill(free_roll(cast), "time", None, amount="1", unit="rounds")
    assert "Check the preview below" in error(desk.press("Advance time", {"time-unit": "1"}))
    assert cast.state(cast.ines).stun


@pytest.mark.parametrize(("minutes", "allowed"), [("15", True), ("10", True), ("6", False)])
def test_the_minutes_that_first_aid_takes_count_towards_the_wait(cast, dice, minutes, allowed):
    dice.load(cast.gm, None, 10, 90, None, 22)
    stab(cast, "20")
    cast.finish(cast.roll(Treat(key(cast.tomas), key(cast.ines), "w1")))
    desk = first_aid(cast, None, minutes=minutes)
    assert bool(desk.texts(".objection")) != allowed
    desk = desk.press("Roll")
    assert cast.state(cast.ines).wounds["w1"].treated == allowed
    assert allowed or "another 4 min" in error(desk)


@pytest.mark.parametrize(
    ("roll", "card", "line"),
    [
        (90, "Nothing is healed The bleeding stops.", "The bleeding has stopped."),
        (100, "It goes on bleeding.", "Bleeds until it is treated."),
    ],
)
def test_the_card_and_the_sheet_say_whether_it_still_bleeds(cast, dice, roll, card, line):
    stab(cast, "30")
    dice.load(cast.gm, roll)
    first_aid(cast, "Roll")
    assert card in last_card(cast)
    assert line in cast.browser("ana").get(cast.ines).texts(".wound")[0]


def test_the_gm_can_stop_the_bleeding_and_start_it_again(cast):
    stab(cast, "30")
    for ticked in (["on"], []):
        page = cast.browser("gm").get(cast.url("wounds", cast.ines))
        page.press("Save", {"sheet-w1-stanched": ticked, "reason": "A belt"})
        assert cast.state(cast.ines).wounds["w1"].bleeds != bool(ticked)


def test_a_rest_says_what_it_clears(crew):
    hurt = replace(crew.state(crew.ines), stress=7, stunned=True)
    characters.amend(crew.gm, crew.ines, hurt, "earlier")
    desk = fill(free_roll(crew), "interlude", None, actors=key(crew.ines))
    told = "All their Stress is gone. No longer stunned: Inés"
    assert told in forecast(desk)
    assert "3 → 10" in forecast(desk)
    desk.press("Apply")
    assert last_card(crew).endswith(told)


def test_the_end_of_a_turn_says_that_a_stun_wears_off(crew):
    characters.amend(crew.gm, crew.ines, replace(crew.state(crew.ines), stunned=True), "earlier")
    desk = fill(free_roll(crew), "turns", None, actors=key(crew.ines))
    assert "No longer stunned: Inés" in forecast(desk)
    desk.press("End turns")
    assert "No longer stunned: Inés" in last_card(crew)


def test_the_end_of_a_scene_says_what_ends_with_it(crew):
    ines, hurt = key(crew.ines), replace(crew.state(crew.ines), injuries={"w1": Injury()})
    characters.amend(crew.gm, crew.ines, hurt, "earlier")
    crew.finish(crew.roll(AdjustPools(Text("Luck"), 2), UseFortune(ines, "overcome")))
    crew.finish(crew.roll(Spend(ines, "hinder", target=key(crew.npc))))
    desk = fill(free_roll(crew), "interlude", None, what="scene")
    told = "Injuries count again for Inés No longer hindered: The stranger"
    assert told in forecast(desk)
    desk.press("Apply")
    assert told in last_card(crew)
