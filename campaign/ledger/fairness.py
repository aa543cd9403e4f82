"""Counts the faces of open rolls. It takes no viewer, so every reader gets the same counts.

An entry is open or not before its dice fall. Dice that a GM opened afterwards are left out, and
voided ones are kept, because either choice is made with the result in view.
"""

import json
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from django.core.cache import cache

from campaign.ledger import fairness_stats as odds
from campaign.ledger.models import Entry, Visibility
from campaign.table import disk
from campaign.table.batches import in_batches
from campaign.table.models import Campaign
from rules import replay

# With fewer dice to a bar than this, Pearson's test is not to be trusted.
MIN_DICE_PER_BAR = 5
Verdict = Literal["few", "ordinary", "uneven", "striking"]

# Counts by (character who rolled or None, sides, face).
FaceCounts = Counter[tuple[str | None, int, int]]


@dataclass(frozen=True)
class Histogram:
    """How often each face came up, for dice of one size."""

    sides: int
    faces: Counter[int] = field(default_factory=Counter)

    @property
    def width(self) -> int:
        return 10 if self.sides == 100 else 1

    @cached_property
    def counts(self) -> list[int]:
        starts = range(1, self.sides + 1, self.width)
        return [sum(self.faces[start + step] for step in range(self.width)) for start in starts]

    @property
    def thrown(self) -> int:
        return self.faces.total()

    @property
    def needed(self) -> int:
        return MIN_DICE_PER_BAR * len(self.counts)

    @property
    def average(self) -> float:
        return sum(face * count for face, count in self.faces.items()) / self.thrown

    @property
    def middle(self) -> float:
        return (self.sides + 1) / 2

    @property
    def chance(self) -> float:
        return odds.chi_squared_p_value(self.counts)

    def verdict(self, charts: int) -> Verdict:
        """Fair dice get `striking` about once in a hundred times, across all `charts` together."""
        if self.thrown < self.needed:
            return "few"
        if self.chance >= 0.05:
            return "ordinary"
        return "uneven" if self.chance * charts >= 0.01 else "striking"


def histograms(faces: FaceCounts) -> dict[str | None, list[Histogram]]:
    """Groups the counts by character, with the whole campaign under None. Largest die first."""
    found: dict[str | None, dict[int, Histogram]] = {None: {}}
    for (thrower, sides, face), count in faces.items():
        if is_charted(sides):
            for whose in {None, thrower}:
                sizes = found.setdefault(whose, {})
                sizes.setdefault(sides, Histogram(sides)).faces[face] += count
    return {who: [sizes[s] for s in sorted(sizes, reverse=True)] for who, sizes in found.items()}


def is_charted(sides: int) -> bool:
    return 2 <= sides <= 20 or sides == 100


def count_open_faces(campaign: Campaign) -> FaceCounts:
    """Counts the faces of a campaign's open rolls.

    The count is cached. Only newer entries are read, if the chain still holds the last one counted.
    """
    entries = Entry.objects.filter(campaign=campaign)
    last, head = entries.order_by("-number").values_list("number", "hash")[0]
    key = f"open-faces/1/{campaign.uuid}"
    faces: FaceCounts
    counted, then, faces = cache.get(key) or (-1, "", Counter())
    if then == head:
        return faces
    if not entries.filter(number=counted, hash=then).exists():
        counted, faces = -1, Counter()
    fresh = entries.filter(visibility=Visibility.OPEN, number__gt=counted, number__lte=last)
    for summary, encoded in in_batches(fresh.values_list("summary", "detail")):
        detail = json.loads(encoded)
        if detail["dice"]:
            throwers = replay.throwers(json.loads(summary), detail)
            for thrower, die in zip(throwers, detail["dice"], strict=True):
                faces[thrower, die["sides"], die["face"]] += 1
    with disk.unless_full():
        cache.set(key, (last, head, faces), timeout=None)
    return faces
