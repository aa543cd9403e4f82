from dataclasses import replace

import pytest

from rules.engine import Seal, Text
from rules.two_d20.amendments import Amendment
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.interludes import Rest
from rules.two_d20.sheet import PersistentDamage, Sheet, Skill
from rules.two_d20.sides import Reroll
from rules.two_d20.spends import UseFortune
from rules.two_d20.turns import EndTurns
from tests.rules.two_d20.game import (
    HIT,
    MENTAL,
    PHYSICAL,
    TREATED,
    Game,
    attack,
    blow,
    care,
    dying,
    gun,
    sheet,
    trial,
)
from tests.support.engine import kinds

TURN_ENDS = EndTurns(("ana",))


def test_maximum_stress_is_the_higher_of_brawn_and_will_plus_survive():
    hardy = Sheet({**Sheet().attributes, "will": 11}, {"survive": Skill(3)})
    assert (hardy.max_stress, replace(hardy, stress_limit=5).max_stress) == (14, 5)


@pytest.mark.parametrize(
    ("taken", "damage", "stress", "injuries"),
    [
        (0, 4, 4, 0),
        (0, 5, 5, 1),
        (0, 9, 9, 1),
        (6, 4, 10, 1),
        (8, 5, 10, 2),
        (0, 40, 10, 2),
        (10, 1, 10, 1),
        (10, 5, 10, 2),
    ],
)
def test_a_critical_hit_injures_and_so_does_the_last_of_the_stress(taken, damage, stress, injuries):
    game = Game(ana=sheet(stress=taken, resistance=2))
    game.do(blow("ana", damage + 2))
    assert (game["ana"].stress, len(game["ana"].injuries)) == (stress, injuries)


def test_both_kinds_of_damage_share_a_track_and_have_their_own_resistance():
    game = Game(ana=sheet(resistance=3, mental_resistance=1))
    game.do(blow("ana", 4))
    game.do(blow("ana", 6, mental=True))
    assert (game["ana"].stress, game["ana"].injuries) == (6, {"w1": MENTAL})


@pytest.mark.parametrize(
    ("injuries", "state"),
    [
        ((PHYSICAL, PHYSICAL), ""),
        ((PHYSICAL, MENTAL, MENTAL), "defeated"),
        ((PHYSICAL, PHYSICAL, MENTAL), "dying"),
        ((TREATED, TREATED, MENTAL), "dying"),
    ],
)
def test_three_injuries_defeat_and_mostly_physical_ones_are_mortal(injuries, state):
    assert Game(ana=sheet(*injuries)).objections(trial()) == [state] * bool(state)


def test_a_double_injury_stops_at_the_last_slot():
    game = Game(ana=sheet(PHYSICAL, PHYSICAL), thug=sheet(slots=1))
    for victim, slots in (("ana", 3), ("thug", 1)):
        game.do(blow(victim, 20))
        assert (len(game[victim].injuries), game[victim].state) == (slots, "dying")


@pytest.mark.parametrize(
    ("damage", "mental", "state"), [(1, False, "defeated"), (2, False, "dead"), (1, True, "mad")]
)
def test_any_damage_that_gets_through_finishes_the_defeated(damage, mental, state):
    game = Game(ana=dying(stable=True, resistance=1))
    game.do(blow("ana", damage, mental=mental))
    assert (game["ana"].state, game.table["ana"].retired) == (state, state != "defeated")


def test_the_dead_are_past_harm_help_and_fortune():
    game = Game(ben=dying(fortune=1))
    game.do(blow("ben", 1))
    assert game.objections(blow("ben", 1)) == game.objections(care("stabilise")) == ["past_harm"]
    assert game.objections(UseFortune("ben", "second_wind")) == ["dead"]


@pytest.mark.parametrize("face", range(1, 7))
def test_an_effect_at_the_end_of_a_turn_kills_the_dying(face):
    game = Game(ana=dying())
    game.do(TURN_ENDS, face)
    assert game["ana"].state == ("dead" if face >= 5 else "dying")


@pytest.mark.parametrize(
    ("answer", "faces", "state", "fortune"),
    [
        ("Ana dies", (), "dead", 1),
        ("Ana finds a second wind: no longer dying", (), "defeated", 0),
        ("Ana rerolls against death with Fortune", (1,), "dying", 0),
        ("Ana rerolls against death with Fortune", (6,), "dead", 0),
    ],
)
def test_fortune_is_offered_before_death(answer, faces, state, fortune):
    game = Game(ana=dying(fortune=1))
    game.do(TURN_ENDS, 5)
    game.answer(answer, *faces)
    assert (game["ana"].state, game["ana"].fortune) == (state, fortune)


def test_the_roll_against_death_is_rerolled_once():
    game = Game(ana=dying(fortune=3))
    game.do(TURN_ENDS, 5)
    game.answer("Ana rerolls against death with Fortune", 5)
    assert game.take_up() == ["Ana dies", "Ana finds a second wind: no longer dying"]


def test_the_first_roll_against_death_ends_the_next_turn():
    game = Game(ana=sheet(PHYSICAL, PHYSICAL)).fight()
    game.do(trial(), *HIT)
    game.do(blow("ana", 5))
    assert kinds(game.end_round()) == ["turns_end"]
    assert kinds(game.end_round(1)) == ["turns_end", "death_roll"]


@pytest.mark.parametrize(("faces", "state"), [(HIT, "dying"), ((5, 5), "defeated")])
def test_stabilising_takes_two_successes_and_treats_nothing(faces, state):
    game = Game(ben=dying())
    game.do(care("stabilise"), *faces)
    assert (game["ben"].state, len(game["ben"].untreated)) == (state, 3)


def test_treatment_leaves_the_injury_and_the_stress():
    game = Game(ben=dying(stress=7))
    assert game.do(care("treat", injury="w2"), *HIT)[0].outcome == "failure"
    game.do(care("treat", injury="w2"), 5, 5)
    ben = game["ben"]
    assert (list(ben.untreated), ben.stress, ben.state) == (["w1", "w3"], 7, "dying")


def test_two_momentum_treat_another_injury_of_the_same_kind():
    game = Game(6, ben=dying())
    game.do(care("treat", injury="w1", wishes={"treat": 2}), 5, 5)
    assert (list(game["ben"].untreated), game.pools) == (["w3"], (4, 0))


def test_care_needs_something_to_mend():
    game = Game(ben=sheet(TREATED))
    steps = (care("treat", injury="w1"), care("stabilise"), care("quench"))
    causes = [["no_injury"], ["not_dying"], ["nothing_lingers"]]
    assert list(map(game.objections, steps)) == causes


def test_held_care_comes_too_late_for_the_dead():
    game = Game(ana=sheet(fortune=1), ben=dying())
    game.do(care("treat", injury="w1", reroll=Reroll.ASK), 5, 5)
    game.do(blow("ben", 1))
    game.answer("Ana lets the dice stand")
    assert len(game["ben"].untreated) == 3


def test_a_safe_rest_clears_stress_and_no_injury():
    game = Game(ana=sheet(PHYSICAL, stress=9))
    game.do(Rest(("ana",)))
    assert game["ana"] == sheet(PHYSICAL)


@pytest.mark.parametrize("ana", [dying(), sheet(lingering=PersistentDamage(1, 1, 1))])
def test_there_is_no_rest_for_the_dying_or_the_burning(ana):
    assert Game(ana=ana).objections(Rest(("ana",))) == ["cannot_rest"]


def test_recovery_from_an_injury_ends_defeat():
    game = Game(ana=sheet(TREATED, MENTAL, MENTAL))
    healed = game["ana"].with_injury("w1", replace(TREATED, closed=True))
    [entry] = game.do(Amendment("ana", healed, Text("a month abed")))
    assert entry.summary["changes"] == [{"what": "injury_closed"}, {"what": "state", "after": ""}]
    assert not game.objections(trial())


def test_damage_is_sealed_whenever_a_player_could_take_it():
    def seal(victim, **how):
        return Damage(Strike(victim, gun(burst=True), "boss", **how)).plan(Game().table).seal

    assert seal("ana") is seal("thug", others=("ana",)) is Seal.UNLESS_OPEN_DICE
    assert seal("thug") is Seal.NEVER


def test_the_table_is_told_the_same_whatever_the_damage_within_a_condition():
    light, heavy = (Game().do(attack("thug", "ana"), *HIT, *d) for d in ((1, 3, 3), (2, 2, 3)))
    assert [entry.told for entry in light] == [entry.told for entry in heavy]
    assert light[-1].result.effects != heavy[-1].result.effects
