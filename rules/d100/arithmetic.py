from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

FACES = range(1, 101)


class Severity(StrEnum):
    LIGHT = "light"
    MODERATE = "moderate"
    SEVERE = "severe"
    MORTAL = "mortal"


@dataclass(frozen=True)
class Check:
    roll: int
    success: bool
    critical: bool
    fumble: bool
    doubles: bool

    @property
    def outcome(self) -> str:
        if self.success:
            return "critical" if self.critical else "success"
        return "fumble" if self.fumble else "failure"


def target(base: int, modifiers: Iterable[int] = (), divisor: int = 1) -> int:
    """The number to roll at or under: modifiers first, then one division, kept within 0..99."""
    if divisor < 1:
        raise ValueError(f"divisor must be 1 or more, not {divisor}")
    return max(0, min(99, (base + sum(modifiers)) // divisor))


def check(roll: int, target: int, *, doubles: bool = True) -> Check:
    """Reads a roll. 01 always succeeds and 100 always fails; 100 is not doubles."""
    _require_face(roll)
    return Check(
        roll=roll,
        success=roll == 1 or (roll <= target and roll != 100),
        critical=roll == 1,
        fumble=roll == 100,
        doubles=doubles and roll % 11 == 0,
    )


def digit_sum(roll: int, *, zero_tens: int = 10) -> int:
    """The two dice added. A zero counts 10 on the units die, and `zero_tens` on the tens die."""
    _require_face(roll)
    tens, units = divmod(roll % 100, 10)
    return (tens or zero_tens) + (units or 10)


def severity(damage: int, body: int, taken: int = 0) -> Severity:
    """Grades one hit against full Body.

    It is mortal if, with the damage `taken`, it reaches Body.
    """
    if taken + damage >= body:
        return Severity.MORTAL
    if 100 * damage <= 20 * body:
        return Severity.LIGHT
    return Severity.MODERATE if 100 * damage <= 40 * body else Severity.SEVERE


def penalty(taken: int, body: int) -> int:
    """−10 for each fifth of Body that unhealed damage has gone past, down to −40."""
    return -10 * sum(5 * taken > fifths * body for fifths in (1, 2, 3, 4))


def _require_face(roll: int) -> None:
    if roll not in FACES:
        raise ValueError(f"a d100 shows 1 to 100, not {roll}")
