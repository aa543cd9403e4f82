"""Wipes what SQLite's files still hold of deleted rows."""

from django.db import connection

from campaign.threads.search import fulltext

BUSY_TIMEOUT = 1000  # milliseconds that writers wait for a long reader, such as an export


def wipe() -> None:
    """Call it after the commit. Freed pages need nothing, since `secure_delete` is on."""
    if connection.vendor != "sqlite":
        return
    fulltext.drop_deleted_words()
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
