"""The budgets that bind a player character when it is made, and never afterwards."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.d100.sheet import FREE_SKILLS, FREE_VALUE, Characteristic, Sheet

TOTAL = 250
LOWEST = 40
HIGHEST = 80


@dataclass(frozen=True)
class Breach:
    code: str
    amount: int
    characteristic: Characteristic | None = None
    skill: str | None = None


def characteristic_points_left(sheet: Sheet) -> int:
    return TOTAL - sum(map(sheet.value_of, Characteristic))


def skill_points_left(sheet: Sheet, characteristic: Characteristic) -> int:
    costs = (
        max(0, skill.value - FREE_VALUE) if key in FREE_SKILLS else skill.value
        for key, skill in sheet.skills_of(characteristic).items()
    )
    return sheet.value_of(characteristic) - sum(costs)


def breaches(sheet: Sheet) -> Iterator[Breach]:
    """Leaving skill points unspent is allowed, so it is no breach."""
    if left := characteristic_points_left(sheet):
        yield Breach("total_under" if left > 0 else "total_over", abs(left))
    for characteristic in Characteristic:
        value = sheet.value_of(characteristic)
        if not LOWEST <= value <= HIGHEST:
            yield Breach("characteristic_range", value, characteristic)
        if (left := skill_points_left(sheet, characteristic)) < 0:
            yield Breach("overspent", -left, characteristic)
        for key, skill in sheet.skills_of(characteristic).items():
            if skill.value < FREE_VALUE:
                yield Breach("skill_low", skill.value, characteristic, key)
            elif skill.value > value:
                yield Breach("skill_high", value, characteristic, key)
            elif skill.name and key in FREE_SKILLS and skill.value == FREE_VALUE:
                yield Breach("renamed_unraised", skill.value, characteristic, key)
