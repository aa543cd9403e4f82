"""Backs up a site that is in use, without making anyone wait."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
from django.conf import settings
from django.db import connection, models
from django.utils import timezone

from campaign.archive.snapshot import read_snapshot
from campaign.table.batches import in_batches
from candil.backup import layout
from candil.backup.layout import BackupError, Manifest, Table
from candil.backup.scratch import scratch


def _link_uploads(held: Path) -> None:
    """Hard-links each upload, so that one deleted during the backup can still be read."""
    root = Path(settings.MEDIA_ROOT)
    for folder, _folders, names in os.walk(root):
        kept = held / Path(folder).relative_to(root)
        kept.mkdir(parents=True, exist_ok=True)
        for name in names:
            with suppress(FileNotFoundError):
                if not (kept / name).exists():
                    try:
                        os.link(Path(folder, name), kept / name)
                    except OSError:
                        shutil.copyfile(Path(folder, name), kept / name)


def _write_table(archive: ZipFile, model: type[models.Model]) -> Table:
    fields = layout.fields_of(model)
    table = Table([str(field.column) for field in fields], 0)
    rows = model._base_manager.values_list(*(field.attname for field in fields))
    # A restore would sign back in those who had signed out since, and push to their devices.
    if model._meta.label in ("sessions.Session", "pace.Device", "pace.Push"):
        rows = rows.none()
    with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as file:
        for row in in_batches(rows):
            file.write(msgspec.json.encode(row) + b"\n")
            table.rows += 1
    return table


def _write(archive: ZipFile, held: Path | None) -> Manifest:
    # A file is stored before its row and deleted after it. Linking the files both before and after
    # the snapshot keeps those added just before it, and those deleted just after.
    if held:
        _link_uploads(held)
    with read_snapshot():
        made_at, migrations = timezone.now(), layout.applied_migrations()
        if not migrations:
            raise BackupError(
                f"There is no site in {settings.DATA}. Check CANDIL_DATA and DATABASE_URL."
            )
        if held:
            _link_uploads(held)
        found = layout.models_at(migrations)
        tables = {name: _write_table(archive, model) for name, model in found.items()}
    uploads = None
    if held:
        uploads = sorted(p.relative_to(held).as_posix() for p in held.rglob("*") if p.is_file())
        for name in uploads:
            archive.write(held / name, f"uploads/{name}", ZIP_STORED)
    manifest = Manifest(layout.FORMAT, made_at, migrations, tables, uploads)
    archive.writestr(layout.MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return manifest


def save(path: Path, *, uploads: bool = True) -> Manifest:
    """The file appears whole or not at all, readable by its owner alone."""
    with scratch(path.parent) as beside, scratch(settings.DATA) as held:
        draft = beside / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as zip:
                manifest = _write(zip, held if uploads else None)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest


def save_safety_copy(name: str, *, uploads: bool) -> Path:
    """Backs up into the data folder, before a change that cannot be undone."""
    path: Path = settings.DATA / "backups" / f"{name}.zip"
    path.parent.mkdir(exist_ok=True)
    save(path, uploads=uploads)
    return path


def copy_raw_files(name: str) -> Path:
    """Copies the raw files of a site that cannot be backed up, for recovery by hand."""
    folder: Path = settings.DATA / "backups" / name
    folder.mkdir(parents=True, exist_ok=True)
    _link_uploads(folder / "uploads")
    files = [settings.DATA / layout.KEY]
    if connection.vendor == "sqlite":
        connection.close()
        files += [Path(f"{connection.settings_dict['NAME']}{end}") for end in ("", "-wal")]
    for path in filter(Path.exists, files):
        shutil.copyfile(path, folder / path.name)
    return folder
