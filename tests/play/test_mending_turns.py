"""A voided action gives its turn back, and a corrected one counts in its own round."""

from dataclasses import replace

import pytest

from campaign.play.board import Board
from campaign.play.models import Intention
from rules.d100.attacks import Attack
from rules.d100.horde import SetHorde
from rules.d100.initiative import EndEncounter, Initiative
from rules.d100.orders import HORDE, Action, Order
from rules.d100.rounds import GiveOrders
from rules.d100.stage import SetPiece
from rules.engine import Text
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.interludes import AdjustPools
from rules.two_d20.sides import Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.turns import Arrange, EndTurns
from tests.support.cast import key
from tests.support.crew import d20
from tests.support.desk import declare, error, fill, free_roll, orders
from tests.support.mending import confirm, leftovers, mend, play, preview


def encounter(cast):
    """With every turn listed, even those in which nothing has happened."""
    found = Board(cast.campaign, cast.scene).table.stage.encounter
    return replace(found, turns={actor: found.turn(actor) for actor in found.order})


def tracker(cast):
    return cast.browser("ana").get(cast.scene).texts(".tracker li")


def fight(cast, dice):
    play(cast, dice, Initiative((key(cast.ines), key(cast.npc))), [(100, 60), (100, 10)])


def fire(cast, dice, *, whole=True, shots=1):
    """Inés and the NPC miss each other. Returns the number of her first shot."""
    ines, npc = key(cast.ines), key(cast.npc)
    orders = {
        ines: Order(Action.ATTACK, npc, "f1", shots=shots),
        npc: Order(Action.ATTACK, ines, "f1"),
    }
    step = GiveOrders(encounter(cast).moment, orders, whole=whole)
    return play(cast, dice, step, None, *[90] * (shots + whole)) + 1


def test_a_shot_voided_in_mid_round_leaves_its_turn_and_its_order_waiting(cast, dice):
    fight(cast, dice)
    mend(cast, fire(cast, dice, whole=False))
    assert encounter(cast).to_act == [key(cast.ines), key(cast.npc)]
    assert encounter(cast).turn(key(cast.ines)).order.victim == key(cast.npc)
    assert "has declared" in tracker(cast)[0]


@pytest.mark.parametrize("shots", [1, 2])
def test_a_shot_rolled_again_after_its_round_does_not_spend_the_next(cast, dice, shots):
    fight(cast, dice)
    number, fresh = fire(cast, dice), encounter(cast)
    mend(cast, number)
    assert "voided action to take again" in tracker(cast)[0]
    play(cast, dice, Attack(key(cast.ines), key(cast.npc), "f1", shots=shots), *[90] * shots)
    assert encounter(cast) == fresh
    assert cast.state(cast.ines).firearms["f1"].loaded == 21 - shots


def test_the_next_rounds_own_attack_is_not_taken_for_the_voided_one(cast, dice):
    fight(cast, dice)
    mend(cast, fire(cast, dice))
    fire(cast, dice, whole=False)
    turn = encounter(cast).turn(key(cast.ines))
    assert turn.attacked
    assert turn.owed


def test_a_shot_voided_after_its_fight_gives_no_turn_in_the_next(cast, dice):
    fight(cast, dice)
    number = fire(cast, dice)
    play(cast, dice, EndEncounter())
    fight(cast, dice)
    fresh = encounter(cast)
    mend(cast, number)
    assert encounter(cast) == fresh


@pytest.mark.parametrize("whole", [False, True])
def test_void_and_roll_again_keeps_the_declared_shot_and_the_turns(cast, dice, whole):
    fight(cast, dice)
    number, turns = fire(cast, dice, whole=whole), encounter(cast)
    dice.load(cast.gm, None, 9)
    mend(cast, number, "again")
    assert (cast.state(cast.npc).taken, cast.state(cast.ines).firearms["f1"].loaded) == (9, 20)
    assert encounter(cast) == turns


@pytest.fixture
def declared(cast, dice):
    """Inés declares a shot, which misses in a round that is then over."""
    fight(cast, dice)
    declare(cast, "ana", "fire:f1:single", cast.npc)
    dice.load(cast.gm, None, 90, 90)
    free_roll(cast).press("Resolve round").press("Finish and next", {"narration": "Smoke."})
    return cast.rolls.filter(kind="attack").first().number


def test_the_desk_rolls_a_voided_shot_as_declared_and_leaves_the_next_declaration(
    cast, dice, declared
):
    declare(cast, "ana", "dodge")
    fresh, page = encounter(cast), preview(cast, declared)
    assert "Inés’s declaration will wait for you again" in page.text
    confirm(cast, page)
    dice.load(cast.gm, 9)
    assert not error(cast.browser("gm").get("/queue/").press("Roll").press("Finish and next"))
    assert (cast.state(cast.npc).taken, encounter(cast)) == (9, fresh)
    assert [each.state for each in Intention.objects.all()] == ["resolved", "pending"]


def states():
    return [each.state for each in Intention.objects.all()]


def test_a_voided_shot_is_the_next_rounds_order_only_if_the_gm_says_and_is_marked(
    cast, dice, declared
):
    mend(cast, declared)
    desk = free_roll(cast).press("Resolve round")
    assert error(desk).startswith("Inés’s declaration was for an earlier turn.")
    assert "Roll it from the Attack tab first" in error(desk)
    assert "For round 1: “Fire Pistol: one shot → The stranger”" in desk.text

    desk = desk.press("Update odds", orders((cast.ines, "move", "fire:f1:single")))
    assert desk.texts(".difference") == ["Not as declared. Inés · round: 1 → 2"]
    assert "Roll it from the Attack tab first" in desk.texts("#outlook")[0]
    dice.load(cast.gm, None, 90, 90)
    assert "Not as declared: round" in desk.press("Resolve round").text


def test_a_round_takes_its_own_declaration_and_leaves_the_voided_one(cast, dice, declared):
    mend(cast, declared)
    declare(cast, "ana", "dodge")
    dice.load(cast.gm, None, 90)

    desk = free_roll(cast).press("Resolve round")

    assert "Not as declared" not in desk.text
    assert (encounter(cast).round, states()) == (3, ["pending", "resolving"])
    desk.press("Finish and next")
    assert "for an earlier turn" in error(free_roll(cast).press("Resolve round"))


def test_a_turn_given_back_does_not_take_the_next_rounds_declaration(cast, dice):
    fight(cast, dice)
    declare(cast, "ana", "fire:f1:single", cast.npc)
    dice.load(cast.gm, None, 90)
    free_roll(cast).press("Resolve next turn").press("Finish and next")
    declare(cast, "ana", "dodge")
    mend(cast, cast.rolls.last().number)
    dice.load(cast.gm, 9, 90)

    desk = free_roll(cast)
    assert "For round 2: “Defend: dodge”" in desk.text
    desk.press("Resolve round").press("Finish and next")

    assert (cast.state(cast.npc).taken, states()) == (9, ["resolved", "pending"])


def test_making_up_an_undeclared_shot_leaves_this_rounds_declaration(cast, dice):
    fight(cast, dice)
    mend(cast, fire(cast, dice))
    declare(cast, "ana", "dodge")
    dice.load(cast.gm, 9)

    fill(free_roll(cast), "attack", "Roll", actor=key(cast.ines), victim=key(cast.npc))

    assert (cast.state(cast.npc).taken, states()) == (9, ["pending"])


def test_the_preview_names_the_declarations_that_a_void_closes(cast, dice):
    fight(cast, dice)
    declare(cast, "ana", "dodge")

    page = preview(cast, cast.entries.get(kind=Initiative.kind).number)

    assert "This closes Inés’s declaration without carrying it out: “Defend: dodge”" in page.text
    confirm(cast, page)
    assert states() == ["closed"]


def test_the_previews_tracker_counts_the_declaration_that_will_wait_again(cast, declared):
    page = preview(cast, declared)
    shown = page.texts("#then .tracker")
    confirm(cast, page)
    assert cast.browser("gm").get(cast.scene).texts(".tracker") == shown
    assert "has declared" in shown[0]


@pytest.mark.parametrize("another", [False, True])
def test_a_void_reopens_no_declaration_of_a_fight_that_is_over(cast, dice, declared, another):
    play(cast, dice, EndEncounter())
    if another:
        fight(cast, dice)
    page = preview(cast, declared)
    assert "will wait for you again" not in page.text
    confirm(cast, page)
    assert Intention.objects.get().state == "resolved"


def test_a_declaration_that_is_rolled_again_at_once_stays_carried_out(cast, dice, declared):
    dice.load(cast.gm, None, 9)
    mend(cast, declared, "again")
    intention = Intention.objects.get()
    assert intention.state == "resolved"
    assert list(intention.carried_out.values()) == [cast.rolls.last().number]


@pytest.mark.parametrize("void_the_end", [False, True])
def test_a_miss_corrected_to_a_hit_wins_back_the_lead(cast, dice, void_the_end):
    ines = key(cast.ines)
    play(cast, dice, SetHorde((ines,), 1, SetPiece.HOLD, 3))
    step = GiveOrders(encounter(cast).moment, {ines: Order(Action.ATTACK, HORDE, "f1")})
    miss = play(cast, dice, step, None, 75) + 1
    assert encounter(cast).horde.lead == 2
    if void_the_end:
        mend(cast, cast.entries.get(kind="round_ends").number)
    mend(cast, miss, "correct", "+10")
    assert encounter(cast).horde.lead == 3


@pytest.fixture
def attack(crew, dice):
    play(crew, dice, AdjustPools(Text("a good start"), momentum=1))
    play(crew, dice, Arrange((key(crew.ines), key(crew.npc)), (Text("Yard"),)))
    side = Side(key(crew.ines), "coordination", "fight", bought=1)
    return SkillTest(side, aim=Aim(Purpose.ATTACK, key(crew.npc), "a1"))


@pytest.mark.parametrize("ended", [0, 1, 2])
@pytest.mark.parametrize("how", ["void", "again"])
def test_a_2d20_attack_rolled_again_takes_the_old_ones_turn(crew, dice, attack, ended, how):
    miss = d20(15, 15, 15)
    number = play(crew, dice, attack, miss)
    npc = SkillTest(Side(key(crew.npc), "agility", "move"))
    play(crew, dice, npc, d20(15, 15))
    if ended:
        play(crew, dice, EndTurns(encounter(crew).order[:ended]))
    shown = tracker(crew)
    assert not leftovers(preview(crew, number))
    dice.load(crew.gm, None, miss)
    mend(crew, number, how)
    if how == "void":
        play(crew, dice, attack, miss)
    assert tracker(crew) == shown
    assert (crew.pools, crew.state(crew.ines).weapons["a1"].ammunition) == ((0, 4), 5)


def test_a_roll_that_can_no_longer_be_made_is_not_voided_to_be_rolled_again(crew, dice, attack):
    number = play(crew, dice, attack, d20(15, 15, 15))
    mend(crew, crew.entries.get(kind="decree").number)
    refusal = error(preview(crew, number, "again"))
    assert "needs 1 Momentum" in refusal
    assert "Void it, and roll from the desk instead." in refusal
