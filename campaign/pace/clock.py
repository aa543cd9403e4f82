"""Computes deadlines, as elapsed time in UTC, so that daylight saving never moves one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

MAX_NOTICE = timedelta(hours=24)


@dataclass(frozen=True)
class Clock:
    hours: int | None = None
    set_at: datetime | None = None
    deadline: datetime | None = None
    enforced: bool = True
    outages: Sequence[Sequence[float]] = ()  # as `Uptime` has them
    round: int | None = None  # the deadline ends with this round

    def in_round(self, round: int | None) -> "Clock":
        return self if self.round in (None, round) else replace(self, deadline=None)

    def due(self, began: datetime, *, of_gm: bool = False) -> datetime | None:
        if self.deadline and began < self.deadline and not of_gm:
            return self.deadline
        if not (self.hours and self.set_at):
            return None
        start = max(began, self.set_at)
        due = start + timedelta(hours=self.hours)
        for down, up in self.outages:
            if down < due.timestamp() and up > start.timestamp():
                due += timedelta(seconds=up - max(down, start.timestamp()))
        return due

    def reminder(self, began: datetime, due: datetime) -> datetime:
        """When to remind: with a quarter of the time left, but at most a day ahead."""
        fixed = self.deadline and (due == self.deadline or not self.hours)
        allowed = self._uptime(began, due) if fixed else timedelta(hours=self.hours or 0)
        return due - min(allowed / 4, MAX_NOTICE)

    def _uptime(self, start: datetime, end: datetime) -> timedelta:
        lost = (
            min(up, end.timestamp()) - max(down, start.timestamp()) for down, up in self.outages
        )
        return end - start - timedelta(seconds=sum(max(seconds, 0) for seconds in lost))
