import pytest

from rules.two_d20.sheet import Injury, PersistentDamage
from rules.two_d20.stage import Place
from rules.two_d20.turns import EndTurns, Move
from tests.rules.two_d20.game import (
    CAST,
    HIT,
    MISS,
    PHYSICAL,
    Game,
    attack,
    care,
    gun,
    sheet,
    trial,
)
from tests.support.engine import kinds

TWO_EFFECTS = (2, 5, 6)  # 4 damage
ALL = dict.fromkeys(("breaking", "burst", "persistent", "spread", "stun", "vicious"), True)


def armed(thug=None, **qualities):
    return Game(ana=sheet(weapon=gun(**qualities)), thug=thug or sheet(), dog=sheet())


def blows(entry):
    return [harm["blows"] for harm in entry.result.effects["harm"]]


def test_a_miss_rolls_no_damage_and_still_costs_a_round():
    game = armed(ammunition=1)
    assert kinds(game.do(attack(), *MISS)) == ["test"]
    assert game.objections(attack()) == ["no_ammunition"]


def test_effects_do_nothing_for_a_plain_weapon():
    game = armed()
    game.do(attack(), *HIT, *TWO_EFFECTS)
    assert game["thug"] == sheet(stress=4)


def test_nor_do_qualities_without_an_effect():
    game = armed(sheet(resistance=1), piercing=2, **ALL)
    game.do(attack(others=("boss",)), *HIT, 2, 2, 1)
    assert (game["thug"], game["boss"]) == (sheet(resistance=1, stress=4), sheet())


def test_cover_is_rolled_and_added_to_resistance():
    _hit, entry = armed(sheet(resistance=1)).do(attack(cover=2), *HIT, 2, 2, 2, 2, 5)
    assert blows(entry) == [[2]]


def test_cover_is_no_help_against_mental_damage():
    assert blows(armed(mental=True).do(attack(cover=3), *HIT, 2, 2, 3)[1]) == [[4]]


def test_vicious_adds_a_point_for_each_effect():
    assert blows(armed(vicious=True).do(attack(), *HIT, *TWO_EFFECTS)[1]) == [[6]]


@pytest.mark.parametrize(("piercing", "through"), [(0, 0), (1, 1), (2, 3), (9, 4)])
def test_piercing_ignores_resistance_and_cover_for_each_effect(piercing, through):
    game = armed(sheet(resistance=3), piercing=piercing)
    assert blows(game.do(attack(cover=1), *HIT, *TWO_EFFECTS, 2)[1]) == [[through]]


@pytest.mark.parametrize(("resistance", "stress", "left"), [(3, 1, 1), (1, 3, 0), (9, 0, 7)])
def test_breaking_wears_resistance_down_for_later_hits(resistance, stress, left):
    game = armed(sheet(resistance=resistance), breaking=True)
    game.do(attack(), *HIT, *TWO_EFFECTS)
    assert (game["thug"].stress, game["thug"].resistance) == (stress, left)


@pytest.mark.parametrize(("cover", "left"), [(3, 1), (1, 0)])
def test_breaking_takes_cover_instead_and_does_not_spill_over(cover, left):
    game = armed(sheet(resistance=2), breaking=True).fight(thug=Place(cover=cover))
    game.do(attack(), *HIT, *TWO_EFFECTS, *[3] * cover)
    assert (game.encounter.place("thug").cover, game["thug"].resistance) == (left, 2)


@pytest.mark.parametrize(
    ("faces", "loaded", "stress", "left"),
    [
        (TWO_EFFECTS, 9, [4, 3, 4], 6),
        ((2, 1, 5), 9, [4, 3, 0], 7),
        (TWO_EFFECTS, 2, [4, 3, 0], 0),
        (TWO_EFFECTS, 1, [4, 0, 0], 0),
        (TWO_EFFECTS, None, [4, 3, 4], None),
    ],
)
def test_a_burst_hits_another_target_for_each_effect_and_round(faces, loaded, stress, left):
    game = armed(burst=True, ammunition=loaded)
    game.change("boss", resistance=1)
    game.do(attack(others=("boss", "dog")), *HIT, *faces)
    assert [game[name].stress for name in ("thug", "boss", "dog")] == stress
    assert game["ana"].weapons["a1"].ammunition == left


def test_a_burst_hits_nobody_twice():
    _hit, entry = armed(burst=True).do(attack(others=("thug", "boss", "boss")), *HIT, 5, 5, 5)
    assert blows(entry) == [[3], [3]]


def test_a_burst_stays_within_reach_of_its_target():
    game = armed(burst=True).fight(*CAST, "dog", boss=Place(beside="thug"))
    assert game.objections(attack(others=("boss",))) == []
    assert game.objections(attack(others=("dog",))) == ["burst_reach"]
    assert game.objections(attack(others=("ana",))) == ["own_target"]


def test_spread_adds_half_hits_with_their_own_resistance_and_location():
    game = armed(sheet(resistance=1, stress_limit=40), spread=True, dice=8)
    _hit, entry = game.do(attack(), *HIT, 2, 2, 2, 2, 2, 1, 5, 6, 1, 20)
    assert blows(entry) == [[12, 5, 5]]
    assert [i.location for i in game["thug"].injuries.values()] == ["", "head", "right_leg"]


def test_one_attack_cannot_both_defeat_and_kill():
    game = armed(sheet(PHYSICAL, PHYSICAL, stress=9), spread=True)
    game.do(attack(), *HIT, *TWO_EFFECTS, 1, 1)
    assert game["thug"].state == "dying"


def test_persistent_damage_is_rolled_again_for_a_turn_for_each_effect():
    game = armed(sheet(resistance=1), persistent=True, vicious=True).fight(thug=Place(cover=1))
    game.do(attack(), *HIT, 3, 5, 6, 2)
    assert blows(game.end_round(5, 5, 5)[1]) == [[2]]
    assert blows(game.end_round(2, 2, 3)[1]) == [[3]]
    assert kinds(game.end_round()) == ["turns_end"]


@pytest.mark.parametrize(
    ("turns", "kept"), [(3, PersistentDamage(1, 3, 3)), (1, PersistentDamage(3, 2, 2))]
)
def test_of_two_persistent_hits_the_longer_is_kept(turns, kept):
    game = armed(sheet(lingering=PersistentDamage(1, turns, 3)), persistent=True)
    game.do(attack(), *HIT, *TWO_EFFECTS)
    assert game["thug"].lingering == kept


def test_stopping_it_stays_as_hard_as_it_began():
    game = Game(ben=sheet(lingering=PersistentDamage(1, 3, 3)))
    game.do(EndTurns(("ben",)), 3)
    assert game.do(care("quench"), 5, 5)[0].outcome == "failure"
    game.do(care("quench"), 1, 5)
    assert game["ben"].lingering is None


def test_stun_costs_one_turn_even_if_no_damage_gets_through():
    game = armed(sheet(resistance=9), stun=True).fight("ana", "thug")
    game.do(attack(), *HIT, *TWO_EFFECTS)
    assert game.objections(trial("thug")) == game.objections(Move("thug", Place())) == ["stunned"]
    game.end_round()
    game.do(trial(), *MISS)
    assert game.objections(trial("thug")) == []


@pytest.mark.parametrize(
    ("actor", "how", "pools", "fortune"),
    [
        ("ana", {"extra": "momentum"}, (0, 2), 1),
        ("ana", {"extra": "fortune"}, (2, 2), 0),
        ("thug", {"extra": "momentum"}, (2, 0), 1),
    ],
)
def test_the_stunned_can_buy_an_action(actor, how, pools, fortune):
    stunned = sheet(stunned=True, fortune=1)
    game = Game(2, 2, ana=stunned, thug=stunned).fight("ana", "thug")
    game.do(trial(actor, **how), *MISS)
    assert (game.pools, game[actor].fortune) == (pools, fortune)
    assert "stunned" in game.objections(trial(actor))


def test_a_stun_after_a_turn_played_or_lost_costs_the_next():
    game = Game(thug=sheet(weapon=gun(1, stun=True))).fight("ana", "thug")
    game.do(trial(), *MISS)
    for _round in range(2):
        game.do(attack("thug", "ana"), *HIT, 5)
        assert game.objections(trial()) == ["acted"]
        game.end_round()
        assert game.objections(trial()) == ["stunned"]
    game.end_round()
    assert game.objections(trial()) == []


def test_all_seven_effects_together():
    game = armed(sheet(resistance=3), piercing=1, ammunition=5, **ALL)
    game.fight(*CAST, "dog", thug=Place(cover=1), boss=Place(beside="thug"))
    step = attack(others=("boss",), wishes={"damage": 1})
    _hit, entry = game.do(step, 5, 5, *TWO_EFFECTS, 3, 9, 1)
    assert blows(entry) == [[5, 1, 1], [7]]
    burning = PersistentDamage(3, 2, 2)
    assert game["thug"] == sheet(Injury(), resistance=3, stress=7, stunned=True, lingering=burning)
    assert game["boss"] == sheet(Injury(), stress=7)
    assert (game.encounter.place("thug").cover, game["ana"].weapons["a1"].ammunition) == (0, 3)
