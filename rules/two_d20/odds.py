"""Exact chances of a test, including rerolls requested in advance."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from rules.two_d20.arithmetic import D20, successes_of
from rules.two_d20.sides import SideDice, worth_rerolling

Scores = tuple[int, ...]  # what each of a side's rolled dice scored, sorted


@cache
def _throws(dice: int, target: int, focus: int) -> dict[Scores, Fraction]:
    one = Counter(successes_of(face, target, focus) for face in D20)
    ways = Counter[Scores]()
    for throw in product(one, repeat=dice):
        ways[tuple(sorted(throw))] += prod(one[scored] for scored in throw)
    return {scores: Fraction(count, 20**dice) for scores, count in ways.items()}


def success(
    hands: Sequence[SideDice], wins: Callable[[list[int]], bool], rerolls: Sequence[bool]
) -> Fraction:
    """The chance of success. `rerolls` says which sides reroll when they are losing."""

    @cache
    def chance(scores: tuple[Scores, ...], may: tuple[bool, ...]) -> Fraction:
        totals = [sum(own) + 2 * hand.fixed for own, hand in zip(scores, hands, strict=True)]
        for index, (own, hand) in enumerate(zip(scores, hands, strict=True)):
            if may[index] and (which := worth_rerolling(own, totals, index, wins)):
                kept = own[len(which) :]
                spent = (*may[:index], False, *may[index + 1 :])
                total = Fraction()
                for new, weight in _throws(len(own) - len(kept), hand.target, hand.focus).items():
                    after = (*scores[:index], tuple(sorted(kept + new)), *scores[index + 1 :])
                    total += weight * chance(after, spent)
                return total
        return Fraction(wins(totals))

    first = product(*(_throws(hand.rolled, hand.target, hand.focus).items() for hand in hands))
    return sum(
        (
            prod(w for _s, w in throw) * chance(tuple(s for s, _w in throw), tuple(rerolls))
            for throw in first
        ),
        Fraction(),
    )


def complication(hand: SideDice) -> Fraction:
    return 1 - Fraction(hand.complication_from - 1, 20) ** hand.rolled
