from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import dice, text_input
from rules.engine import Refusal
from rules.plain_dice import PlainRoll
from rules.plug.strings import common_refusal
from tests.support.dice import Scripted
from tests.support.engine import Game


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("2d6+1", "2d6+1"),
        (" 2 D 6 + 1 ", "2d6+1"),
        ("2d6\u00a0+\u00a01", "2d6+1"),
        ("４ｄ６＋１", "4d6+1"),
        ("4d6kh3", "4d6kh3"),
        ("4D6 K3", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("3d6kh3", "3d6"),
        ("1d20−1d4", "1d20-1d4"),
        ("d%", "1d100"),
        ("3+d8-1", "1d8+2"),
        ("-d4", "-1d4"),
        ("12", "12"),
        ("100d1000", "100d1000"),
    ],
)
def test_dice_are_read_as_people_type_them(written, read):
    assert str(dice.parse(written)) == read


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (" ", "dice_empty"),
        ("0d6", "dice_none"),
        ("1d0", "dice_no_sides"),
        ("9999d9999", "dice_too_many"),
        ("60d6+41d4", "dice_too_many"),
        ("1d1001", "dice_too_many_sides"),
        ("2d6+", "dice_dangling_sign"),
        ("2d", "dice_sides_missing"),
        ("2d6 3", "dice_unreadable"),
        ("2d6*2", "dice_unreadable"),
        ("1.5d6", "dice_unreadable"),
        ("2d6kh3", "dice_keep"),
        ("2d6kh0", "dice_keep"),
        ("d6+1000001", "dice_number_too_big"),
        ("1+" * 500 + "1", "dice_too_long"),
    ],
)
def test_bad_dice_are_refused_with_the_cause(written, cause):
    with pytest.raises(Refusal, match=f"^{cause}$") as refused:
        dice.parse(written)
    assert common_refusal(refused.value)


@given(st.text("0123456789dDkhl%+-− x", max_size=12))
def test_whatever_is_typed_is_refused_in_words_or_reads_back_the_same(written):
    try:
        expression = dice.parse(written)
    except Refusal as refusal:
        refused = refusal
    else:
        assert str(dice.parse(str(expression))) == str(expression)
        return
    assert common_refusal(refused)


def test_dropped_dice_are_shown_but_not_counted():
    throw = dice.parse("4d6kh3-1d4+2").roll(Scripted(3, 6, 3, 5, 4))
    assert [face.kept for face in throw.faces] == [True, True, False, True, True]
    assert throw.total == 12


@pytest.mark.parametrize(
    "written", ["2d6+1", "4d6kh3", "1d20-1d4", "d%", "4d4kl2", "10-3d5kh2", "2d3kh1+2d4kl1", "7"]
)
def test_a_distribution_matches_every_possible_throw(written):
    expression = dice.parse(written)
    each_die = [range(1, pool.sides + 1) for pool in expression.pools for _ in range(pool.count)]
    totals = Counter(expression.roll(Scripted(*faces)).total for faces in product(*each_die))
    assert expression.distribution() == totals
    assert expression.bounds == (min(totals), max(totals))


@pytest.mark.parametrize(
    "written", ["100d1000", "100d1000kh1", "100d20kh50", "d1000-d1000", "+".join(["d99"] * 50)]
)
def test_dice_too_many_to_count_are_rolled_without_odds(written):
    expression = dice.parse(written)
    assert expression.distribution() == {}
    assert expression.roll(Scripted(*[1] * 100)).total >= expression.bounds[0]


@pytest.mark.parametrize("written", ["100d7kh1", "100d2kh12", "100d5", "1d500"])
def test_the_largest_dice_that_are_counted_miss_no_throw(written):
    (pool,) = dice.parse(written).pools
    assert dice.parse(written).distribution().total() == pool.sides**pool.count


def test_a_plain_roll_needs_dice():
    game = Game("ana")
    assert game.objections(PlainRoll(dice.parse("3"))) == ["dice_only_number"]
    (entry,) = game.do(PlainRoll(dice.parse("2d6+1"), "ana"), 2, 5)
    assert entry.detail["total"] == 8


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("45", 45),
        (" +10 % ", 10),
        ("−20", -20),
        ("– 5", -5),
        ("", None),
        ("1.5", None),
        ("²", None),
    ],
)
def test_numbers_are_read_as_people_type_them(written, number):
    assert text_input.integer(written) == number


def test_names_compare_without_accents_case_or_stray_spaces():
    assert text_input.fold("  ÁLVARO   Núñez ") == "alvaro nunez"
    assert text_input.normalize_name(" Jose\u0301  Luis") == "José Luis"
