"""When an answer falls due. All of it is elapsed time in UTC, so no change of clocks moves it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from campaign.threads.models import Scene

MOST_NOTICE = timedelta(hours=24)


@dataclass(frozen=True)
class Clock:
    hours: int | None = None
    set_at: datetime | None = None
    deadline: datetime | None = None
    enforced: bool = True

    @classmethod
    def of(cls, scene: Scene, round: int | None) -> "Clock":
        """It costs no query if the scene came with its `timing` and `campaign__pace`."""
        pace, timing = getattr(scene.campaign, "pace", None), getattr(scene, "timing", None)
        ruling = timing if timing and timing.hours is not None else pace
        changes = [each.set_at for each in (ruling, timing) if each]
        return cls(
            ruling and ruling.hours,
            max(changes, default=None),
            timing.deadline if timing and timing.round in (None, round) else None,
            pace is None or pace.enforced,
        )

    def due(self, began: datetime, *, of_gm: bool = False) -> datetime | None:
        if self.deadline and began < self.deadline and not of_gm:
            return self.deadline
        if not (self.hours and self.set_at):
            return None
        return max(began, self.set_at) + timedelta(hours=self.hours)

    def reminder(self, began: datetime, due: datetime) -> datetime:
        """With a quarter of the time left, and a day at most."""
        allowed = timedelta(hours=self.hours or 0) if due != self.deadline else due - began
        return due - min(allowed / 4, MOST_NOTICE)
