"""`candil backup`, `candil restore` and `candil purge`."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import wraps
from pathlib import Path

from candil.commands import Commands, open_site

Run = Callable[[Namespace], str | None]


def _report_errors(run: Run) -> Run:
    @wraps(run)
    def explained(options: Namespace) -> str | None:
        from django.db import Error

        from candil.backup.layout import BackupError

        try:
            return run(options)
        except BackupError as cause:
            return str(cause)
        except Error as error:
            return f"Cannot use the database: {error}"
        except OSError as error:
            name = getattr(options, "file", error.filename)
            return f"Cannot {options.command} with {name}: {error.strerror or error}."

    return explained


@_report_errors
def _backup(options: Namespace) -> str | None:
    open_site()
    from candil.backup.saving import save

    path: Path = options.file
    if path.is_dir():
        return f"{path} is a folder. Name a file, such as {path / 'candil.zip'}"
    if path.exists() and not path.is_file():
        return f"{path} is not an ordinary file."
    if path.exists() and not options.overwrite:
        return f"{path} exists. Choose another name, or add --overwrite."
    manifest = save(path)
    rows = sum(table.rows for table in manifest.tables.values())
    print(f"Saved {rows} rows and {len(manifest.uploads or ())} uploaded file(s) in {path}")
    return None


@_report_errors
def _restore(options: Namespace) -> str | None:
    open_site(alone=True)
    from django.db import DatabaseError
    from django.utils import timezone

    from candil.backup import reading, restoring, saving
    from candil.backup.layout import BackupError

    with reading.open_backup(options.file) as (archive, manifest):
        if restoring.holds_data():
            if not options.overwrite:
                return (
                    "This site already holds data, so nothing was changed. --overwrite replaces it."
                )
            name = f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S}"
            try:
                print(f"Saved the site as it was in {saving.save_safety_copy(name, uploads=True)}")
            except (DatabaseError, BackupError) as error:
                print(f"The site as it was could not be backed up: {error}", file=sys.stderr)
                print(f"Kept the files of its data folder in {saving.copy_raw_files(name)}")
        restoring.restore(archive, manifest)
    print(f"Restored the site as it was on {manifest.made_at:%Y-%m-%d at %H:%M} UTC.")
    print(
        "Everyone must sign in again. Invitation links, feed addresses and the links in earlier\n"
        "mail no longer work, and each GM must connect Discord again.\n"
        "Members are notified, and each campaign's roll log records the restore."
    )
    return None


@_report_errors
def _purge(options: Namespace) -> str | None:
    open_site()
    from campaign.table.models import Campaign
    from candil.purge import purge

    slug = options.campaign.strip().lower()
    campaign = Campaign.objects.filter(slug=slug).first()
    if campaign is None:
        return f"No campaign is at /c/{slug}/. Give the part of its address that follows /c/."
    if not options.yes:
        print(f"This removes {campaign.name!r} for good: posts, sheets, images and roll log.")
        print(f"To go on, type {slug}: ", end="", flush=True)
        if sys.stdin.readline().strip().lower() != slug:
            return "Nothing was removed."
    purge(campaign)
    print(f"Removed {campaign.name!r}. Backups made before now still hold it.")
    return None


def add_to(commands: Commands) -> None:
    backup = commands.add_parser("backup", help="save the whole site in a file, while it runs")
    backup.add_argument("file", metavar="FILE", type=Path, help="the ZIP file to write")
    backup.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")
    backup.set_defaults(run=_backup)
    restore = commands.add_parser(
        "restore", help="make the site from a backup, while it is stopped"
    )
    restore.add_argument("file", metavar="FILE", type=Path, help="written by `candil backup`")
    restore.add_argument("--overwrite", action="store_true", help="replace what the site holds")
    restore.set_defaults(run=_restore)
    purge = commands.add_parser("purge", help="remove a campaign for good, with its roll log")
    purge.add_argument("campaign", metavar="CAMPAIGN", help="the part of its address after /c/")
    purge.add_argument("--yes", action="store_true", help="do not ask first")
    purge.set_defaults(run=_purge)
