import pytest

from rules.engine import Text
from rules.two_d20.interludes import EndScene
from rules.two_d20.sheet import Injury
from rules.two_d20.sides import Reroll
from rules.two_d20.spends import UseFortune
from tests.rules.two_d20.game import HIT, MISS, Game, attack, dying, sheet, side, trial
from tests.support.engine import kinds


@pytest.fixture
def game():
    return Game(ana=sheet(fortune=3))


def test_a_critical_die_is_a_one_that_is_not_rolled(game):
    [entry] = game.do(trial(critical=True), *MISS)
    assert (entry.outcome, len(entry.dice)) == ("success", 2)
    assert (game.pools, game["ana"].fortune) == ((1, 0), 2)


def test_a_critical_die_leaves_no_room_for_bought_dice_unless_the_house_says_so(game):
    assert game.objections(trial(critical=True, bought=1, threat=True)) == ["critical_alone"]
    roomy = Game(6, house={"critical_die": "three_bonus"}, ana=sheet(fortune=1))
    assert roomy.objections(trial(critical=True, bought=3)) == ["too_many_dice"]
    assert len(roomy.do(trial(critical=True, bought=2), *MISS, *MISS)[0].dice) == 4


def test_a_reroll_is_an_entry_of_its_own_and_only_its_dice_count(game):
    first, second = game.do(trial(difficulty=2, reroll=Reroll.IF_FAILED), 5, 20, 1)
    assert (first.outcome, second.outcome) == ("behind", "success")
    assert second.detail["hands"][0].faces == (5, 1)
    assert (game.pools, game["ana"].fortune, game.choice) == ((1, 0), 2, None)


def test_new_faces_stand(game):
    entries = game.do(trial(reroll=Reroll.IF_FAILED), *MISS, 16, 17)
    assert ([e.outcome for e in entries], game["ana"].fortune) == (["behind", "failure"], 2)


@pytest.mark.parametrize(
    ("difficulty", "faces", "rerolled"),
    [(3, HIT, (1,)), (4, HIT, (0, 1)), (3, (5, 5), (0, 1)), (4, (1, 5), (1,))],
)
def test_a_standing_reroll_takes_the_dice_that_could_turn_it(game, difficulty, faces, rerolled):
    step = trial(difficulty=difficulty, reroll=Reroll.IF_FAILED)
    _first, second = game.do(step, *faces, *[1] * len(rerolled))
    assert (second.detail["which"], second.outcome) == (rerolled, "success")


@pytest.mark.parametrize(("difficulty", "outcome"), [(1, "success"), (5, "failure")])
def test_it_spends_nothing_on_a_test_that_is_won_or_hopeless(game, difficulty, outcome):
    [entry] = game.do(trial(difficulty=difficulty, reroll=Reroll.IF_FAILED), *HIT)
    assert (entry.outcome, game["ana"].fortune) == (outcome, 3)


def test_a_held_roll_wins_nothing_until_the_player_has_chosen(game):
    game.do(trial(critical=True, reroll=Reroll.ASK), 5, 20)
    assert (game.pools, game.choice) == ((0, 0), None)
    assert game.take_up() == [
        "Ana lets the dice stand",
        "Ana rerolls 20 with Fortune",
        "Ana rerolls 5, 20 with Fortune",
    ]
    game.choose("Ana rerolls 20 with Fortune", 6)
    assert (game.pools, game["ana"].fortune, game.questions) == ((3, 0), 1, [])


def test_a_roll_is_held_only_when_there_is_something_to_ask(game):
    game.do(trial(reroll=Reroll.ASK_IF_FAILED), *HIT)
    game.do(trial("ben", reroll=Reroll.ASK), *MISS)
    assert not game.questions


def test_fortune_spent_meanwhile_cannot_reroll_a_held_roll(game):
    game.do(trial(reroll=Reroll.ASK_IF_FAILED), *MISS)
    game.do(UseFortune("ana", "make_it_happen", 3))
    assert game.take_up() == ["Ana lets the dice stand"]


def test_each_side_of_a_contest_rerolls_once(game):
    game.change("ben", fortune=3)
    step = trial(reroll=Reroll.IF_FAILED, against=side("ben", reroll=Reroll.IF_FAILED))
    entries = game.do(step, *MISS, *HIT, 5, 5, 1)
    assert [entry.outcome for entry in entries] == ["behind", "ahead", "failure"]
    assert game["ana"].fortune == game["ben"].fortune == 2


def test_blank_damage_dice_are_rerolled_before_any_damage_is_dealt(game):
    _hit, first, _second = game.do(attack(reroll_damage="blanks"), *HIT, 2, 3, 4, 1, 3)
    assert first.result.table["thug"].sheet.stress == 0
    assert (game["thug"].stress, game["ana"].fortune) == (3, 2)


def test_damage_dice_can_be_held_for_the_player(game):
    game.do(attack(reroll_damage="ask"), *HIT, 1, 2, 3)
    game.answer("Ana rerolls damage dice 1, 3 with Fortune", 2, 2)
    assert game["thug"].stress == 6


def test_an_attack_has_one_reroll_for_the_test_and_the_damage(game):
    step = attack(reroll=Reroll.IF_FAILED, reroll_damage="blanks")
    assert kinds(game.do(step, *MISS, *HIT, 3, 3, 3)) == ["test", "again", "damage"]


def test_sealed_damage_is_never_rerolled(game):
    assert kinds(game.do(attack(victim="ben", reroll_damage="ask"), *HIT, 3, 3, 3))[-1] == "damage"
    assert not game.questions


def test_an_extra_action_is_no_harder(game):
    game.fight().do(trial(), *MISS)
    [entry] = game.do(trial(extra="fortune"), *HIT)
    assert (entry.outcome, game["ana"].fortune) == ("success", 2)


def test_a_second_wind_leaves_the_dying_stable_but_defeated():
    game = Game(ana=dying(fortune=2))
    game.do(UseFortune("ana", "second_wind"))
    assert (game["ana"].state, game["ana"].fortune) == ("defeated", 1)
    assert game.objections(UseFortune("ana", "second_wind")) == ["not_dying"]


def test_injuries_are_overcome_until_the_scene_ends():
    game = Game(ana=sheet(Injury(difficulty=1), fortune=3))
    game.do(UseFortune("ana", "overcome"))
    assert (game.do(trial(), 5, 19)[0].outcome, game.choice) == ("success", None)
    assert game.objections(UseFortune("ana", "overcome")) == ["nothing_to_overcome"]
    game.do(EndScene())
    assert game.do(trial(), 5, 19)[0].outcome == "failure"
    assert game.choice.code == "complication"


def test_defeat_is_not_overcome():
    game = Game(ana=dying(fortune=1))
    game.do(UseFortune("ana", "overcome"))
    assert game.objections(trial()) == ["dying"]


def test_the_gm_can_ask_several_points_to_make_it_happen(game):
    [entry] = game.do(UseFortune("ana", "make_it_happen", 2, Text("a rope")))
    assert (entry.summary["what"], game["ana"].fortune) == (Text("a rope"), 1)
    assert game.objections(UseFortune("ana", "make_it_happen", 2)) == ["no_fortune"]
