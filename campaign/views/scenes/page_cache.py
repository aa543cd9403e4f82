"""What was last worked out for each reader, kept in this process until the campaign changes.

Nothing is ever invalidated. A value is used only under the `Campaign.stamp` that was read before
it was made, and whoever takes the campaign's lock replaces that. So keep only what follows from
rows that are written under the lock: not read marks, notices, the session or other campaigns.
"""

import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar
from uuid import UUID

from django.utils import timezone, translation

from campaign.table.models import Viewer

Value = TypeVar("Value")

BUDGET = 16_000_000  # bytes
OVERHEAD = 1000  # more than a key and its bookkeeping take
LONGEST = timedelta(minutes=10)  # so that a change made by hand in the database shows in the end


@dataclass(frozen=True)
class _Copy:
    stamp: UUID
    until: datetime
    pickled: bytes  # so its size is known, and no request can change what the next one gets

    @property
    def size(self) -> int:
        return len(self.pickled) + OVERHEAD


class _Shelf:
    """When it is full, those that have gone longest unused make room."""

    def __init__(self) -> None:
        self._copies: OrderedDict[Hashable, _Copy] = OrderedDict()
        self._lock = threading.Lock()
        self.size = 0

    def get(self, key: Hashable) -> _Copy | None:
        with self._lock:
            if key in self._copies:
                self._copies.move_to_end(key)
            return self._copies.get(key)

    def put(self, key: Hashable, copy: _Copy) -> None:
        with self._lock:
            if replaced := self._copies.pop(key, None):
                self.size -= replaced.size
            self._copies[key] = copy
            self.size += copy.size
            while self.size > BUDGET:
                self.size -= self._copies.popitem(last=False)[1].size

    def clear(self) -> None:
        with self._lock:
            self._copies.clear()
            self.size = 0


shelf = _Shelf()


def _reader(viewer: Viewer) -> Hashable:
    """With their name, since the account is read before the stamp is."""
    seat = viewer.member and (viewer.member.pk, viewer.member.role, str(viewer.member))
    wording = translation.get_language(), timezone.get_current_timezone()
    return viewer.campaign.pk, seat, viewer.is_gm, viewer.is_view_as, wording


def kept(
    viewer: Viewer, name: Hashable, make: Callable[[], tuple[Value, datetime | None]]
) -> Value:
    """`make` gives the value, and the moment at which time alone would change it, if any."""
    if viewer.has_written:
        return make()[0]
    key, now = (_reader(viewer), name), timezone.now()
    copy = shelf.get(key)
    if copy and copy.stamp == viewer.stamp and now < copy.until:
        value: Value = pickle.loads(copy.pickled)
        return value
    value, changes_at = make()
    until = min(changes_at or now + LONGEST, now + LONGEST)
    shelf.put(key, _Copy(viewer.stamp, until, pickle.dumps(value)))
    return value
