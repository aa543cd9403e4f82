import hashlib
from collections import Counter

import pytest

from campaign.ledger import fairness_stats as odds
from campaign.ledger.fairness import Histogram
from campaign.ledger.format import DerivedDice


def test_a_million_derived_dice_are_uniform():
    """Each place in the stream is counted alone, since most entries use only the first."""
    throw = [100, 100, 20, 20, 6, 6, 100, 20, 6, 7]
    places = [Counter() for _sides in throw]
    for seed in range(100_000):
        dice = DerivedDice(hashlib.sha256(seed.to_bytes(4)).digest())
        for sides, faces in zip(throw, places, strict=True):
            faces[dice.roll(sides)] += 1
    for sides, faces in zip(throw, places, strict=True):
        assert sorted(faces) == list(range(1, sides + 1))
        assert 0.001 < odds.chi_squared_p_value(list(faces.values())) < 0.999


@pytest.mark.parametrize(
    ("counts", "chance"),
    [
        ([10] * 6, 1),
        ([60, 40], 0.0455),
        ([20, 10, 0], 0.0000454),
        ([5, 8, 9, 8, 10, 20], 0.0199),
        ([10**6, 0, 0, 0], 0),
    ],
)
def test_the_chance_is_chi_squareds(counts, chance):
    assert odds.chi_squared_p_value(counts) == pytest.approx(chance, rel=0.005)


@pytest.mark.parametrize(
    ("thrown", "bins", "usual"),
    [(1, 10, (0, 1)), (100, 2, (40, 60)), (100, 10, (5, 16)), (10**6, 2, (499_020, 500_980))],
)
def test_the_usual_range_is_the_binomials(thrown, bins, usual):
    assert odds.usual_range(thrown, bins) == usual


def d6(*counts):
    return Histogram(6, Counter(dict(enumerate(counts, 1))))


def test_a_d100_is_counted_in_tens():
    assert Histogram(100, Counter([1, 10, 11, 100])).counts == [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]


def test_no_verdict_is_given_on_few_dice():
    assert [d6(count).verdict(charts=1) for count in (29, 30)] == ["few", "striking"]


def test_among_many_charts_it_takes_more_to_be_striking():
    assert d6(9, 11, 8, 12, 10, 10).verdict(charts=1) == "ordinary"
    lopsided = d6(22, 8, 8, 8, 7, 7)
    assert [lopsided.verdict(charts) for charts in (1, 12)] == ["striking", "uneven"]
