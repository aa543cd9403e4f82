from collections.abc import Iterator
from typing import Any, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")
SIZE = 500


def in_batches(rows: QuerySet[Any, Row], by: str = "pk") -> Iterator[Row]:
    """Iterates over the rows in batches, ordered by the unique field `by`.

    `QuerySet.iterator` would fetch them all, since PostgreSQL's server-side cursors are off.
    """
    rest = rows = rows.order_by(by)
    while keys := list(rest.values_list(by, flat=True)[:SIZE]):
        yield from rest.filter(**{f"{by}__lte": keys[-1]})
        rest = rows.filter(**{f"{by}__gt": keys[-1]})
