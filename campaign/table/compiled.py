"""For the queries that pages and common writes make.

Django takes several times longer to build SQL than the database takes to answer it. So a compiled
query is built once, with blanks in place of its arguments. The database is asked every time.
"""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet

from campaign.table.statements import Statement, Update, Value, blank

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

SHAPES = 64  # remembered for each query
LONGEST = 256  # a longer list goes to Django as it is, since its shape will seldom come again


def _shape(argument: Any, values: list[Value]) -> Any:
    """All of the argument that can decide the SQL. The rest of it is added to `values`."""
    kind: Any = type(argument)
    if kind in (int, str, UUID, datetime):
        values.append(argument)
        return kind
    if argument is None or kind is bool:
        return None, argument, ()
    if kind in (list, tuple, set):
        # Padded to a power of two, so that lists have few shapes.
        parts = [*argument]
        parts += parts[-1:] * ((1 << (len(parts) - 1).bit_length()) - len(parts))
        return list, None, tuple(_shape(part, values) for part in parts)
    if hasattr(argument, "outline"):
        decides, parts = argument.outline()
        return argument.__class__, decides, tuple(_shape(part, values) for part in parts)
    if isinstance(argument, Model):
        return argument.__class__, None, (_shape(argument.pk, values),)
    raise TypeError(f"A compiled query cannot take a {kind.__name__}.")


def _stand_in(shape: Any, blanks: list[Value]) -> Any:
    """An argument of that shape. It is made from nothing else, so no reader's key can stick."""
    if isinstance(shape, type):
        blanks.append(blank(shape, len(blanks)))
        return blanks[-1]
    kind, decides, shapes = shape
    parts = [_stand_in(each, blanks) for each in shapes]
    if kind is None or kind is list:
        return parts if kind else decides
    if hasattr(kind, "from_outline"):
        return kind.from_outline(decides, *parts)
    return kind.from_db(DEFAULT_DB_ALIAS, ["id"], parts)


def _runner(build: Callable[..., Any]) -> Callable[..., list[Any]]:
    @lru_cache(SHAPES)
    def statement(*shapes: Hashable, **constants: Hashable) -> Statement:
        blanks: list[Value] = []
        return Statement(build(*[_stand_in(each, blanks) for each in shapes], **constants), blanks)

    @wraps(build)
    def run(*arguments: Any, **constants: Hashable) -> list[Any]:
        values: list[Value] = []
        shapes = [_shape(each, values) for each in arguments]
        if len(values) <= LONGEST:
            return statement(*shapes, **constants).run(values)
        query = build(*arguments, **constants)
        return [query.rows.update(**query.values)] if isinstance(query, Update) else list(query)

    return run


def compiled(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Makes a function that builds a queryset return its rows.

    The queryset must follow from the arguments alone, and not from the time. It may compare with
    the positional ones, but not look at them: of a model it has only the key, unless the class has
    an `outline`, and of a list only whether it is empty. Named ones are constants.
    """
    return _runner(build)


def compiled_update(build: Callable[Arguments, Update]) -> Callable[Arguments, int]:
    """As `compiled`. The function then returns how many rows it changed."""
    run = _runner(build)

    def update(*arguments: Arguments.args, **constants: Arguments.kwargs) -> int:
        return int(sum(run(*arguments, **constants)))

    return update
