"""A backup's manifest, and the tables that a set of migrations creates."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

import msgspec
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST = "manifest.json"
KEY = "secret-key"

Migration = tuple[str, str]


class BackupError(Exception):
    """Nothing was changed. The message names the cause, for the operator."""


class Table(msgspec.Struct):
    columns: list[str]
    rows: int


class ManifestHeader(msgspec.Struct):
    """The part of a manifest that every format will have."""

    candil_backup: int


class Manifest(ManifestHeader):
    made_at: datetime
    migrations: list[Migration]
    tables: dict[str, Table]
    uploads: list[str] | None  # None in a backup of the database alone


def unknown_migrations(migrations: Collection[Migration]) -> list[Migration]:
    """The migrations that only a newer Candil has."""
    disk = MigrationLoader(None).disk_migrations
    known = {*disk, *(tuple(old) for migration in disk.values() for old in migration.replaces)}
    return sorted(set(migrations) - known)


def applied_migrations() -> list[Migration]:
    loader = MigrationLoader(connection)
    if later := unknown_migrations(loader.applied_migrations):
        raise BackupError(
            f"The database was last used by a newer Candil ({'.'.join(later[0])}). "
            "Upgrade, or restore a backup made by this version."
        )
    return sorted(set(loader.applied_migrations) & set(loader.graph.nodes))


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def models_at(migrations: Collection[Migration]) -> dict[str, type[models.Model]]:
    """The historical models by table name, since a database may be older than this code."""
    state = MigrationLoader(None).project_state(list(migrations))
    found = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in found if m._meta.managed and not m._meta.proxy}


def fields_of(model: type[models.Model]) -> "list[models.Field[Any, Any]]":
    return [field for field in model._meta.local_fields if field.concrete and not field.generated]
