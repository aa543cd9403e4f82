from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Neither takes a lock that a writer needs, as `atomic` would on SQLite.
_BEGIN = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


@contextmanager
def read_snapshot() -> Iterator[None]:
    """A read-only transaction in which every query sees the same snapshot."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
