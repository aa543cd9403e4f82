"""A query's SQL with blanks for its values, to be run many times. See `compiled`.

It reaches into Django's query compiler, which is not public.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.query import (  # type: ignore[attr-defined]
    FlatValuesListIterable,
    ModelIterable,
    ValuesListIterable,
    get_related_populators,
)
from django.db.models.sql import UpdateQuery
from psycopg import RawCursor
from psycopg.types.numeric import Int8

Value = int | str | UUID | datetime

PREPARED = 200  # statements, for each connection to PostgreSQL
_NUMBERS = range(2_000_000_000, 2**31)
_WORD = "blank-7c1e-"
_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:")  # SQLite is given times as text


@dataclass(frozen=True)
class Update:
    """What `rows.update(**values)` would do."""

    rows: QuerySet[Any]
    values: dict[str, Any]


def blank(kind: type, place: int) -> Value:
    """A value that no query has of its own, by which its place in the SQL is found."""
    blanks: dict[type, Value] = {
        int: _NUMBERS[1000 + 1000 * place],
        str: f"{_WORD}{place}",
        UUID: UUID(f"{0x7C1E << 112 | place:032x}"),
        datetime: datetime(9000, 1, 1, tzinfo=UTC) + timedelta(seconds=place),
    }
    return blanks[kind]


def _is_no_constant(value: object) -> bool:
    """It was worked out from a blank, or it is a time, which would stand still."""
    if isinstance(value, int):
        return int(value) in _NUMBERS
    return _WORD in str(value).lower() or bool(_TIME.match(str(value)))


def _adapted(value: Value, database: Any) -> object:
    if database.vendor == "postgresql":
        # Or there would be a prepared statement for each width of integer.
        return Int8(value) if type(value) is int else value
    if isinstance(value, datetime):
        return database.ops.adapt_datetimefield_value(value)
    return value.hex if isinstance(value, UUID) else value


def placeholders(count: int) -> list[str]:
    """For SQL that is run by `cursor_for`."""
    if connections[DEFAULT_DB_ALIAS].vendor == "postgresql":
        return [f"${place + 1}" for place in range(count)]
    return ["%s"] * count


class _Cursor(RawCursor[Any]):
    def _convert_query(self, query: Any, params: Any = None) -> Any:
        """Django's log of queries reads `_query`, which psycopg leaves unset when it prepares."""
        self._query = super()._convert_query(query, params)
        return self._query


def cursor_for(database: Any) -> Any:
    """Django's own PostgreSQL cursor pastes the values in, so each run would be planned anew."""
    cursor = database.cursor()
    if database.vendor == "postgresql":
        database.connection.prepared_max = PREPARED
        cursor.cursor = _Cursor(database.connection)
    return cursor


class Statement:
    def __init__(self, query: QuerySet[Any, Any] | Update, blanks: Sequence[Value]) -> None:
        database = connections[DEFAULT_DB_ALIAS]
        compiler: Any
        if isinstance(query, Update):
            update: Any = query.rows.query.chain(UpdateQuery)
            update.add_update_values(query.values)
            compiler = update.get_compiler(DEFAULT_DB_ALIAS)
        else:
            compiler = query.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            sql, given = compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""
            return
        self._reader = None if isinstance(query, Update) else _Reader(query, compiler)
        places = {_adapted(each, database): place for place, each in enumerate(blanks)}
        # For each of the SQL's parameters, the place of its value, or else a constant.
        self._parameters = [
            (places.get(each) if isinstance(each, Value) else None, each) for each in given
        ]
        constants = [each for place, each in self._parameters if place is None]
        if any(map(_is_no_constant, constants)) or any(str(each) in sql for each in blanks):
            raise ValueError("A compiled query cannot compute with an argument or read the clock.")
        self._sql = self._for_postgres(sql, database) if database.vendor == "postgresql" else sql

    def _for_postgres(self, sql: str, database: Any) -> str:
        """Constants go into the text, where the planner can match them to partial indexes."""
        used = list(dict.fromkeys(place for place, _each in self._parameters if place is not None))
        pieces = tuple(
            database.ops.compose_sql("%s", [each]) if place is None else f"${used.index(place) + 1}"
            for place, each in self._parameters
        )
        self._parameters = [(place, None) for place in used]
        return sql % pieces

    def run(self, values: Sequence[Value]) -> list[Any]:
        """The rows; or of an `Update`, how many it changed, in a list."""
        if not self._sql:
            return []
        database: Any = connections[DEFAULT_DB_ALIAS]
        parameters = [
            each if place is None else _adapted(values[place], database)
            for place, each in self._parameters
        ]
        with cursor_for(database) as cursor:
            cursor.execute(self._sql, parameters)
            return self._reader.read(cursor.fetchall()) if self._reader else [cursor.rowcount]


class _Reader:
    """Makes of a query's rows what iterating over its queryset would."""

    def __init__(self, rows: Any, compiler: Any) -> None:
        self._kind, self._compiler = rows._iterable_class, compiler
        known = self._kind in (ModelIterable, ValuesListIterable, FlatValuesListIterable)
        if not known or rows._known_related_objects or rows._prefetch_related_lookups:
            raise TypeError("A compiled query starts from a model's manager, and is one query.")
        self._converters = compiler.get_converters([column[0] for column in compiler.select])
        if self._kind is ModelIterable:
            self._model, own = compiler.klass_info["model"], compiler.klass_info["select_fields"]
            self._own = slice(own[0], own[-1] + 1)
            self._names = [column[0].target.attname for column in compiler.select[self._own]]
            self._related = get_related_populators(compiler.klass_info, compiler.select, rows.db)

    def read(self, rows: Any) -> list[Any]:
        if self._converters:
            rows = self._compiler.apply_converters(rows, self._converters)
        if self._kind is ModelIterable:
            return [self._instance(row) for row in rows]
        if self._kind is FlatValuesListIterable:
            return [row[0] for row in rows]
        return [tuple(row[: self._compiler.col_count]) for row in rows]

    def _instance(self, row: Sequence[Any]) -> Any:
        instance = self._model.from_db(DEFAULT_DB_ALIAS, self._names, row[self._own])
        for related in self._related:
            related.populate(row, instance)
        for name, column in self._compiler.annotation_col_map.items():
            setattr(instance, name, row[column])
        return instance
