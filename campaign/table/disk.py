"""Stops writes from filling the data disk, and keeps pages readable if it fills anyway."""

import errno
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.utils.translation import gettext as _

from campaign.table.errors import ActionError

MARGIN = 16 * 2**20  # bytes that changes leave free, for sign-ins, drafts and read marks
RESERVE = 4 * 2**20  # bytes held in a file, which is deleted when the margin is used up
_FAILED = "disk-was-full"  # a file in the data folder


class DiskFullError(ActionError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "The server’s disk is full, so this was not saved. Tell whoever runs the site, "
                "and send it again when they have made room."
            )
        )


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA).free


def has_room(size: int = 0) -> bool:
    return free_bytes() >= MARGIN + size


def require_room(size: int = 0) -> None:
    if not has_room(size):
        raise DiskFullError


def is_disk_full_error(error: BaseException | None) -> bool:
    """Whether a file or the database could not be written for lack of space."""
    if error is None:
        return False
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error, sqlite3.OperationalError):
        return error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
    if getattr(error, "sqlstate", None) == "53100":  # PostgreSQL's disk_full
        return True
    return isinstance(error, DiskFullError) or is_disk_full_error(error.__cause__)


@contextmanager
def unless_full() -> Iterator[None]:
    """Ignores a full disk, for optional writes made by a page view. Use it outside transactions."""
    try:
        yield
    except Exception as error:
        if not is_disk_full_error(error):
            raise


def note_failed_write() -> None:
    """Remembers a failed write, since the database may not be on the data folder's disk."""
    if has_room():
        with unless_full():
            (settings.DATA / _FAILED).touch()


def write_failed_lately() -> bool:
    path = settings.DATA / _FAILED
    return bool(path.exists() and time.time() - path.stat().st_mtime < 60)


def adjust_reserve() -> None:
    """Deletes the reserve if the disk is full, and makes it again once there is room."""
    path = settings.DATA / "reserve"
    if not has_room():
        path.unlink(missing_ok=True)
    elif has_room(2 * RESERVE) and not path.exists():
        with suppress(OSError):
            path.write_bytes(os.urandom(RESERVE))  # random, so that no file system compresses it
