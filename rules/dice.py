"""Plain dice notation, such as `2d6+1`, `4d6kh3`, `1d20-1d4` and `d%`."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import comb
from typing import Literal

from rules.engine import Dice, Refusal
from rules.text_input import plain_signs

MAX_DICE = 100
MAX_SIDES = 1000
MAX_CONSTANT = 1_000_000
# The log is replayed from an expression's `str`, which can be longer than what was typed.
# This leaves room for the longest: `MAX_DICE` times `+1d1000`, and a number.
MAX_LENGTH = 1000
_COUNTING_BUDGET = 500_000

_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width keyboards
_TERM = re.compile(
    r"""\s* (?P<sign>[+-])? \s*
    (?: (?P<count>[0-9]+)? \s* d \s* (?P<sides>[0-9]+|%)?
        (?: \s* (?P<keep>k[hl]?) \s* (?P<kept>[0-9]+)? )?
      | (?P<constant>[0-9]+) )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Pool:
    sign: int
    count: int
    sides: int
    kept: int
    keep: Literal["h", "l"] = "h"

    def __str__(self) -> str:
        keeping = f"k{self.keep}{self.kept}" if self.kept < self.count else ""
        return f"{'-' if self.sign < 0 else '+'}{self.count}d{self.sides}{keeping}"

    @property
    def counting_cost(self) -> int:
        """Roughly the steps that `distribution` takes."""
        return (
            self.count * self.kept * self.sides**2 * (self.count if self.kept < self.count else 1)
        )

    def distribution(self) -> Counter[int]:
        if self.kept == self.count:
            die = Counter(self.sign * face for face in range(1, self.sides + 1))
            return reduce(_sums, [die] * self.count)
        # Deals the faces out from the most wanted on, counting ways by (dice dealt, total kept).
        ways = Counter({(0, 0): 1})
        for face in sorted(range(1, self.sides + 1), reverse=self.keep == "h"):
            before, ways = ways, Counter()
            for (dealt, total), count in before.items():
                for showing in range(self.count - dealt + 1):
                    kept = min(showing, max(0, self.kept - dealt))
                    arrangements = comb(self.count - dealt, showing)
                    ways[dealt + showing, total + self.sign * kept * face] += count * arrangements
        return Counter({total: n for (dealt, total), n in ways.items() if dealt == self.count})


def _sums(first: Counter[int], second: Counter[int]) -> Counter[int]:
    sums: Counter[int] = Counter()
    for (a, ways_a), (b, ways_b) in product(first.items(), second.items()):
        sums[a + b] += ways_a * ways_b
    return sums


@dataclass(frozen=True)
class Face:
    sides: int
    value: int
    sign: int
    kept: bool


@dataclass(frozen=True)
class Throw:
    faces: tuple[Face, ...]
    total: int


@dataclass(frozen=True)
class Expression:
    pools: tuple[Pool, ...] = ()
    constant: int = 0

    def __str__(self) -> str:
        constant = f"{self.constant:+}" if self.constant or not self.pools else ""
        return ("".join(map(str, self.pools)) + constant).removeprefix("+")

    @property
    def bounds(self) -> tuple[int, int]:
        ends = [sorted((p.sign * p.kept, p.sign * p.kept * p.sides)) for p in self.pools]
        return (
            self.constant + sum(low for low, _ in ends),
            self.constant + sum(high for _, high in ends),
        )

    def distribution(self) -> Counter[int]:
        """The ways to throw each total; empty for dice too many to count at once."""
        low, high = self.bounds
        if sum(pool.counting_cost for pool in self.pools) + (high - low) ** 2 > _COUNTING_BUDGET:
            return Counter()
        return reduce(_sums, (p.distribution() for p in self.pools), Counter([self.constant]))

    def roll(self, dice: Dice) -> Throw:
        faces: list[Face] = []
        for pool in self.pools:
            values = [dice.roll(pool.sides) for _ in range(pool.count)]
            ranked = sorted(range(pool.count), key=values.__getitem__, reverse=pool.keep == "h")
            kept = set(ranked[: pool.kept])
            faces += [Face(pool.sides, v, pool.sign, i in kept) for i, v in enumerate(values)]
        total = self.constant + sum(face.sign * face.value for face in faces if face.kept)
        return Throw(tuple(faces), total)


def parse(notation: str) -> Expression:
    """Reads dice, a number, or a sum of both. Raises `Refusal` with the cause."""
    if len(notation.strip()) > MAX_LENGTH:
        raise Refusal("dice_too_long", limit=MAX_LENGTH)
    text = " ".join(plain_signs(notation).translate(_WIDE).lower().split())
    if not text:
        raise Refusal("dice_empty")
    pools: list[Pool] = []
    constant = position = 0
    while position < len(text):
        term = _TERM.match(text, position)
        rest = text[position:].strip()
        if term is None and rest in ("+", "-"):
            raise Refusal("dice_dangling_sign", sign=rest)
        if term is None or (position and not term["sign"]):
            raise Refusal("dice_unreadable", rest=rest)
        sign = -1 if term["sign"] == "-" else 1
        if term["constant"]:
            constant += sign * int(term["constant"])
        else:
            pools.append(_pool(term, sign))
        position = term.end()
    if sum(pool.count for pool in pools) > MAX_DICE:
        raise Refusal("dice_too_many", limit=MAX_DICE)
    if abs(constant) > MAX_CONSTANT:
        raise Refusal("dice_number_too_big", limit=MAX_CONSTANT)
    return Expression(tuple(pools), constant)


def _pool(term: re.Match[str], sign: int) -> Pool:
    if not term["sides"]:
        raise Refusal("dice_sides_missing")
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    kept = int(term["kept"] or 1) if term["keep"] else count
    if count == 0:
        raise Refusal("dice_none")
    if sides == 0:
        raise Refusal("dice_no_sides")
    if count > MAX_DICE:
        raise Refusal("dice_too_many", limit=MAX_DICE)
    if sides > MAX_SIDES:
        raise Refusal("dice_too_many_sides", limit=MAX_SIDES)
    if not 1 <= kept <= count:
        raise Refusal("dice_keep", kept=kept, count=count)
    return Pool(sign, count, sides, kept, "l" if term["keep"] == "kl" and kept < count else "h")
