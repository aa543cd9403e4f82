import subprocess
import sys
from pathlib import Path

import pytest

from rules import d100

DOUBLES = {11, 22, 33, 44, 55, 66, 77, 88, 99}


def test_every_roll_against_every_target():
    for target in range(-10, 121):
        checks = [d100.check(roll, target) for roll in range(1, 101)]
        assert [c.roll for c in checks if c.success] == [1, *range(2, min(target, 99) + 1)]
        assert [c.roll for c in checks if c.critical] == [1]
        assert [c.roll for c in checks if c.fumble] == [100]
        assert {c.roll for c in checks if c.doubles} == DOUBLES


def test_without_doubles_criticals_and_fumbles_remain():
    checks = [d100.check(roll, 50, doubles=False) for roll in (1, 44, 55, 100)]
    assert [check.outcome for check in checks] == ["critical", "success", "failure", "fumble"]
    assert not any(check.doubles for check in checks)


@pytest.mark.parametrize(
    ("base", "modifiers", "divisor", "expected"),
    [
        (60, [10], 3, 23),
        (60, [], 3, 20),
        (55, [-10, 5], 4, 12),
        (80, [30], 1, 99),
        (15, [-40], 2, 0),
    ],
)
def test_modifiers_come_before_division(base, modifiers, divisor, expected):
    assert d100.target(base, modifiers, divisor) == expected


@pytest.mark.parametrize(
    ("roll", "ten", "zero"), [(37, 10, 10), (40, 14, 14), (5, 15, 5), (11, 2, 2), (100, 20, 10)]
)
def test_a_zero_counts_ten_unless_the_house_says_otherwise(roll, ten, zero):
    assert (d100.digit_sum(roll), d100.digit_sum(roll, zero_tens=0)) == (ten, zero)


@pytest.mark.parametrize("roll", [0, 101, -1])
def test_a_face_that_no_d100_has_is_refused(roll):
    with pytest.raises(ValueError, match="1 to 100"):
        d100.check(roll, 50)
    with pytest.raises(ValueError, match="1 to 100"):
        d100.digit_sum(roll)


def test_a_skill_cannot_be_divided_by_zero():
    with pytest.raises(ValueError, match="divisor"):
        d100.target(60, divisor=0)


def test_severity_at_every_edge():
    for body in range(10, 121):
        fifth, two_fifths = body // 5, 2 * body // 5
        edges = (1, fifth, fifth + 1, two_fifths, two_fifths + 1, body - 1, body)
        assert [d100.severity(damage, body) for damage in edges] == [
            *("light", "light", "moderate", "moderate", "severe", "severe", "mortal")
        ]


def test_a_share_between_two_bands_is_not_rounded():
    assert d100.severity(9, 43) == "moderate"


def test_earlier_wounds_matter_only_when_a_hit_takes_the_last_point():
    assert [d100.severity(2, 60, taken) for taken in (57, 58)] == ["light", "mortal"]


def test_the_penalty_at_every_edge():
    for body in range(10, 121):
        for fifths in (1, 2, 3, 4):
            edge = fifths * body // 5
            assert d100.penalty(edge, body) == -10 * (fifths - 1)
            assert d100.penalty(edge + 1, body) == -10 * fifths
        assert (d100.penalty(0, body), d100.penalty(2 * body, body)) == (0, -40)


WITHOUT_DJANGO = """
import importlib, pkgutil, sys
sys.modules["django"] = None
from rules import d100
for module in pkgutil.iter_modules(d100.__path__, "rules.d100."):
    if not module.ispkg:
        importlib.import_module(module.name)
check = d100.check(roll=33, target=45)
print(
    d100.target(60, modifiers=[10], divisor=3),
    check.success, check.critical, check.fumble, check.doubles,
    d100.digit_sum(40),
    d100.severity(damage=20, body=60, taken=0),
    d100.penalty(taken=28, body=60),
)
"""


def test_the_engine_needs_no_django():
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_DJANGO], cwd=root, text=True)
    assert printed == "23 True False False True 14 moderate -20\n"
