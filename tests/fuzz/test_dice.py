"""Dice notation, from scraps of it and of what is near it on a keyboard."""

from math import prod

import pytest

from campaign.ledger.format import DerivedDice
from rules import dice
from rules.engine import Refusal
from rules.plug.strings import common_refusal

NUMBERS = ["0", "1", "1", "2", "3", "6", "007", "20", "50", "100", "101", "1000", "1001", "9" * 30]
SCRAPS = [*"ddDkhl%+-+- \t\n.,*/()x!\0−＋４ｄ٣²İK\u00a0\u200b\ud800", "kh", "kl", *NUMBERS]


def typed(chance):
    def term():
        count, sides, kept = chance.choices(NUMBERS, k=3)
        keeping = [chance.choice(["k", "kh", "kl"]), kept]
        return chance.choice([[count], [count, "d", sides], ["d", sides], [count, "d6", *keeping]])

    parts = term()
    for _more in range(chance.choice([0, 0, 1, 2, 40])):
        parts += [chance.choice("+-"), *term()]
    if chance.random() < 0.02:
        parts += chance.choices(["+d%", "-d6", "+d1000", "+1", " "], k=chance.randrange(400))
    for _slip in range(chance.choice([0, 0, 1, 3])):
        place = chance.randrange(len(parts))
        parts[place : place + chance.randrange(2)] = [chance.choice(SCRAPS)]
    return "".join(parts)


def test_any_notation_is_refused_in_words_or_rolls_within_its_bounds(chance, rounds):
    causes, read = {}, 0
    for _round in rounds(3000):
        text = typed(chance)
        try:
            expression = dice.parse(text)
        except Refusal as refusal:
            causes[str(refusal)] = common_refusal(refusal)
            continue
        read += 1
        assert dice.parse(str(expression)) == expression, text  # the log replays it from this
        throw, (low, high) = expression.roll(DerivedDice(chance.randbytes(32))), expression.bounds
        assert low <= throw.total <= high, text
        assert len(throw.faces) <= dice.MAX_DICE, text
        if read % 10 == 0 and (ways := expression.distribution()):
            assert (min(ways), max(ways)) == (low, high), text
            assert ways.total() == prod(pool.sides**pool.count for pool in expression.pools), text
    assert read > 500
    assert len(set(causes.values())) >= 10


@pytest.mark.parametrize(
    "text", ["6d6kl6", "+".join(["d%"] * 66), "-d1000" * 100 + "-1000000", "+2d%k" * 50]
)
def test_whatever_can_be_rolled_can_be_read_back_from_the_log(text):
    expression = dice.parse(text)
    assert dice.parse(str(expression)) == expression
