from collections.abc import Iterator
from typing import Any, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")
SIZE = 500


def in_batches(rows: QuerySet[Any, Row]) -> Iterator[Row]:
    """In the order of their keys, with few in memory at a time.

    `QuerySet.iterator` would fetch them all, since PostgreSQL's cursors are turned off.
    """
    rest = rows = rows.order_by("pk")
    while keys := list(rest.values_list("pk", flat=True)[:SIZE]):
        yield from rest.filter(pk__lte=keys[-1])
        rest = rows.filter(pk__gt=keys[-1])
