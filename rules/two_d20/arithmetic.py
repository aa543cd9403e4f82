from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

D20 = range(1, 21)
D6 = range(1, 7)

_POINTS = {1: 1, 2: 2, 3: 0, 4: 0, 5: 1, 6: 1}
_LOCATIONS = {
    2: "head",
    8: "torso",
    11: "left_arm",
    14: "right_arm",
    17: "left_leg",
    20: "right_leg",
}


@dataclass(frozen=True)
class Score:
    successes: int
    complications: int


@dataclass(frozen=True)
class Challenge:
    total: int
    effects: int


def _checked(dice: Iterable[int], faces: range) -> list[int]:
    dice = list(dice)
    if strays := [face for face in dice if face not in faces]:
        raise ValueError(f"a d{len(faces)} shows 1 to {len(faces)}, not {strays[0]}")
    return dice


def successes_of(face: int, target: int, focus: int = 0) -> int:
    """A 20 never scores, and no die scores more than 2."""
    if face == 20:
        return 0
    return 2 if face == 1 or face <= min(focus, target) else int(face <= target)


def score(dice: Iterable[int], target: int, focus: int = 0, complication_from: int = 20) -> Score:
    dice = _checked(dice, D20)
    return Score(
        sum(successes_of(face, target, focus) for face in dice),
        sum(face >= complication_from for face in dice),
    )


def challenge(dice: Iterable[int]) -> Challenge:
    dice = _checked(dice, D6)
    return Challenge(sum(_POINTS[face] for face in dice), sum(face >= 5 for face in dice))


def location(face: int) -> str:
    return next(place for highest, place in _LOCATIONS.items() if face <= highest)


def challenge_counts(dice: int, *, rerolling_blanks: bool = False) -> Counter[Challenge]:
    """Of the 6 ** dice throws, how many give each total and number of Effects.

    With blanks thrown again, the counts are out of 36 ** dice.
    """
    faces: Iterable[int] = D6
    if rerolling_blanks:
        faces = [first if _POINTS[first] else second for first in D6 for second in D6]
    one = Counter(challenge([face]) for face in faces)
    counts = Counter([Challenge(0, 0)])
    for _die in range(dice):
        before, counts = counts, Counter()
        for so_far, ways in before.items():
            for die, weight in one.items():
                both = Challenge(so_far.total + die.total, so_far.effects + die.effects)
                counts[both] += ways * weight
    return counts
