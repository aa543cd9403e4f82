import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from rules import two_d20
from rules.two_d20 import Challenge, Score
from rules.two_d20.arithmetic import D6, D20, challenge_counts, location


def listed(counts):
    return [counts[number] for number in range(max(counts) + 1)]


@pytest.mark.parametrize(
    ("target", "focus", "counts"), [(8, 0, [144, 168, 73, 14, 1]), (12, 3, [64, 144, 129, 54, 9])]
)
def test_every_throw_of_two_dice(target, focus, counts):
    thrown = Counter(two_d20.score(d, target, focus).successes for d in product(D20, repeat=2))
    assert listed(thrown) == counts


def test_every_throw_of_three_challenge_dice():
    thrown = [two_d20.challenge(dice) for dice in product(D6, repeat=3)]
    assert listed(Counter(each.total for each in thrown)) == [8, 36, 66, 63, 33, 9, 1]
    assert listed(Counter(each.effects for each in thrown)) == [64, 96, 48, 8]
    assert challenge_counts(3) == Counter(thrown)


def test_the_faces_of_a_challenge_die():
    worth = [(1, 0), (2, 0), (0, 0), (0, 0), (1, 1), (1, 1)]
    assert [two_d20.challenge([face]) for face in D6] == [Challenge(*each) for each in worth]


@pytest.mark.parametrize(
    ("face", "target", "focus", "complication_from", "scored"),
    [
        (10, 10, 0, 20, Score(1, 0)),
        (11, 10, 0, 20, Score(0, 0)),
        (3, 10, 3, 20, Score(2, 0)),
        (4, 10, 3, 20, Score(1, 0)),
        (1, 10, 3, 20, Score(2, 0)),
        (5, 4, 5, 20, Score(0, 0)),
        (20, 25, 20, 20, Score(0, 1)),
        (19, 19, 0, 19, Score(1, 1)),
        (18, 10, 0, 19, Score(0, 0)),
    ],
)
def test_what_one_die_scores(face, target, focus, complication_from, scored):
    assert two_d20.score([face], target, focus, complication_from) == scored


def test_a_face_that_no_die_has_is_refused():
    with pytest.raises(ValueError, match="1 to 20, not 21"):
        two_d20.score([1, 21], 10)
    with pytest.raises(ValueError, match="1 to 6, not 0"):
        two_d20.challenge([0])


def test_hit_locations():
    limbs = ("left_arm", "right_arm", "left_leg", "right_leg")
    assert list(map(location, D20)) == [
        *["head"] * 2,
        *["torso"] * 6,
        *(limb for limb in limbs for _ in range(3)),
    ]


WITHOUT_DJANGO = """
import sys
sys.modules["django"] = None
from rules import two_d20
import rules.two_d20.interludes, rules.two_d20.skill_tests, rules.two_d20.turns
score = two_d20.score([1, 20], target=8, focus=0, complication_from=20)
challenge = two_d20.challenge([1, 2, 5])
print(score.successes, score.complications, challenge.total, challenge.effects)
"""


def test_the_engine_needs_no_django():
    root = Path(two_d20.__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_DJANGO], cwd=root, text=True)
    assert printed == "2 1 4 1\n"
