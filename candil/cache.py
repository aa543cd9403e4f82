"""The cache in which sign-ins and writes are counted.

It is kept in files, which every worker shares and which are there when Redis is not.
"""

import fcntl
import os
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.filebased import FileBasedCache

SWEEP_SECONDS = 600
TURNS = ".turns"
TURNS_SECONDS = 24 * 60 * 60  # longer than any limit looks back


class SharedCache(FileBasedCache):
    """Makes `add` and `incr` atomic, which the limits count on."""

    def __init__(self, location: str, parameters: dict[str, Any]) -> None:
        super().__init__(location, parameters)
        self.folder = Path(location)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self.folder / "lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        with self._alone():
            return super().add(key, value, timeout, version)

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        with self._alone():
            return super().incr(key, delta, version)

    def take_turn(self, key: str, limit: int, seconds: float) -> bool:
        """False if `limit` turns have been taken in the last `seconds`.

        The file is a list of times, rewritten in place: replacing it would wait for the disk.
        """
        path = Path(self._key_to_file(key)).with_suffix(TURNS)  # type: ignore[attr-defined]
        with self._alone(), os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            kept, now = file.read(), time.time()
            times = array("d", kept[: len(kept) // 8 * 8])
            recent = [each for each in times if abs(now - each) < seconds]
            if len(recent) >= limit:
                return False
            file.seek(0)
            file.write(array("d", [*recent, now]).tobytes())
            file.truncate()
            return True

    def clear(self) -> None:
        super().clear()
        for path in self.folder.glob(f"*{TURNS}"):
            path.unlink(missing_ok=True)

    def _cull(self) -> None:
        """Drops only what has expired.

        Django drops entries at random from a full cache, so that filling it would lift a limit.
        """
        swept = self.folder / "swept"
        with suppress(FileNotFoundError):
            if abs(time.time() - swept.stat().st_mtime) < SWEEP_SECONDS:
                return
        swept.touch()
        for path in self.folder.glob(f"*{self.cache_suffix}"):
            with suppress(FileNotFoundError), path.open("rb") as file:
                self._is_expired(file)  # type: ignore[attr-defined]
        for path in self.folder.glob(f"*{TURNS}"):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > TURNS_SECONDS:
                    path.unlink()
