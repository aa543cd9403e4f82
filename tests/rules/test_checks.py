from fractions import Fraction

import pytest

from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.sheet import Breakdown, Characteristic, State, Stun
from rules.engine import Modifier, Seal, Text
from tests.support.engine import Game, sheet

DRIVE = Ability(Characteristic.SPEED, "drive")
RESEARCH = Ability(Characteristic.MIND, "research", Text("Research"))


def test_a_poor_driver_rolls_when_rammed_but_not_to_commute():
    game = Game("ana")
    (commute,) = game.do(SkillCheck("ana", DRIVE, relaxed=True))
    (rammed,) = game.do(SkillCheck("ana", DRIVE), 16)
    assert (commute.outcome, rammed.outcome, rammed.target) == ("automatic_success", "failure", 15)


def test_the_untrained_search_a_library_on_mind_but_fail_when_chased():
    game = Game("ana")
    (calm,) = game.do(SkillCheck("ana", RESEARCH, relaxed=True), 30)
    (chased,) = game.do(SkillCheck("ana", RESEARCH))
    assert (calm.outcome, calm.target, chased.outcome) == ("success", 30, "automatic_failure")


def test_the_gm_can_have_it_rolled_anyway_on_the_record():
    (entry,) = Game("ana").do(SkillCheck("ana", RESEARCH, anyway=True), 30)
    assert (entry.target, entry.summary["anyway"]) == (30, True)


def test_modifiers_and_their_reasons_are_settled_before_the_die():
    rain = Modifier(20, reason=Text("an empty road"))
    plan = SkillCheck("ana", DRIVE, (rain,)).plan(Game(ana=sheet(wounds=[13])).table)
    assert plan.modifiers == (Modifier(-10, "wounds"), rain)
    assert plan.summary["target"] == 25


@pytest.mark.parametrize("doubles", [True, False])
def test_the_gm_can_switch_doubles_off(doubles):
    (entry,) = Game("ana").do(SkillCheck("ana", DRIVE, doubles=doubles), 11)
    assert entry.detail["check"].doubles is doubles


def test_the_odds_of_a_check():
    assert Game("ana").odds(SkillCheck("ana", DRIVE)).open == {
        "success": Fraction(15, 100),
        "good_doubles": Fraction(1, 100),
        "bad_doubles": Fraction(8, 100),
    }


def test_an_npcs_target_stays_out_of_the_summary_and_its_body_is_sealed():
    game = Game("thug")
    (heave,) = game.do(SkillCheck("thug", Ability(Characteristic.BODY)), 50)
    assert heave.plan.seal is Seal.ALWAYS
    assert not {"base", "target"} & heave.summary.keys()


@pytest.mark.parametrize(
    ("state", "rule"),
    [
        ({"state": State.DEAD}, "dead"),
        ({"state": State.KNOCKED_OUT}, "knocked_out"),
        ({"wounds": [60]}, "dying"),
        ({"stun": Stun(0)}, "stunned"),
        ({"breakdown": Breakdown.PARALYSIS}, "paralysed"),
    ],
)
def test_whoever_cannot_act_rolls_only_by_override(state, rule):
    game = Game(ana=sheet(**state))
    assert game.objections(SkillCheck("ana", DRIVE)) == [rule]
    assert game.do(SkillCheck("ana", DRIVE), 50, override=True)[0].overridden == [rule]
