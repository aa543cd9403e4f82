"""For the few queries that every page makes, or that are very large.

Django takes several times longer to build their SQL than the database takes to answer it. Only
the SQL is remembered: the database is asked every time.
"""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar

from django.db import connections
from django.db.models import Model, QuerySet

from campaign.table.models import Viewer

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")


class _Compiled:
    def __init__(self, rows: QuerySet[Any, Any]) -> None:
        compiler: Any = rows.query.get_compiler(rows.db)
        statement = compiler.as_sql()
        compiler.as_sql = lambda: statement
        self._rows, self._compiler = rows, compiler

    def fetch(self) -> list[Any]:
        """Works on copies, since threads share this and each has its own connection."""
        compiler = copy(self._compiler)
        compiler.connection = connections[self._rows.db]
        rows: Any = self._rows.__class__.__new__(self._rows.__class__)
        vars(rows).update(vars(self._rows), _query=copy(self._rows.query))
        rows.query.get_compiler = lambda *_arguments, **_options: compiler
        return list(rows)


@dataclass(frozen=True)
class _Call:
    key: Hashable
    build: Callable[[], QuerySet[Any, Any]] = field(compare=False)


def _key(argument: object) -> object:
    if isinstance(argument, Viewer):
        plays = None if argument.is_gm else tuple(argument.plays)
        return argument.campaign.pk, _key(argument.member), argument.can_post, plays
    return argument.pk if isinstance(argument, Model) else argument


def compiled(
    most: int,
) -> Callable[[Callable[Arguments, QuerySet[Any, Row]]], Callable[Arguments, list[Row]]]:
    """Makes a function that builds a queryset return its rows, and remembers `most` statements.

    The queryset must follow from the arguments alone, and not from the time. Of a model it may
    use only the key; of a viewer, the campaign, the seat, the role and whom a player plays.
    """

    def decorate(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
        @lru_cache(most)
        def remembered(call: _Call) -> _Compiled:
            return _Compiled(call.build())

        def fetch(*given: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
            key = (*map(_key, given), *((name, _key(each)) for name, each in named.items()))
            return remembered(_Call(key, lambda: build(*given, **named))).fetch()

        return fetch

    return decorate
