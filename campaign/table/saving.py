"""`Model.save()` for the commonest writes, with SQL that is built once. See `compiled`."""

from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections
from django.db.models import Model

from campaign.table.statements import cursor_for, placeholders


def _values(row: Model, fields: list[Any], database: Any, *, new: bool) -> list[Any]:
    row._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]
    return [field.get_db_prep_save(field.pre_save(row, new), database) for field in fields]


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join(placeholders(len(fields)))
    sql = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({values}) RETURNING "id"'
    return sql, fields


@cache
def _change(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in (*names, "id")]
    pairs = zip(fields, placeholders(len(fields)), strict=True)
    *changes, key = (f'"{field.column}" = {value}' for field, value in pairs)
    return f'UPDATE "{model._meta.db_table}" SET {", ".join(changes)} WHERE {key}', fields


def insert(*rows: Model) -> None:
    """Each gains its key. For more than a few, `bulk_create` is quicker."""
    database = connections[DEFAULT_DB_ALIAS]
    for row in rows:
        sql, fields = _insertion(type(row))
        with cursor_for(database) as cursor:
            cursor.execute(sql, _values(row, fields, database, new=True))
            [[row.pk]] = cursor.fetchall()
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: Model, *names: str) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _change(type(row), names)
    with cursor_for(database) as cursor:
        cursor.execute(sql, _values(row, fields, database, new=False))
        if not cursor.rowcount:
            raise DatabaseError(f"{row._meta.label} {row.pk} is no longer there to be saved.")
