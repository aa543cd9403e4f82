"""Gives files to the site's readers under a memory cap, and prints what each one answers.

Usage: python -m tests.fuzz.capped READER=FILE ...
"""

import json
import resource
import sys
from pathlib import Path

import django

HEADROOM = 100 * 2**20  # above what the process takes once everything is imported


def readers():
    from django.core.files import File
    from django.test import override_settings

    from campaign.archive.spreadsheets.grids import grids
    from campaign.archive.transfer import container
    from campaign.ledger.verify import verify
    from campaign.ledger.verify_records import lines_of
    from campaign.threads import markup, pictures
    from rules.plug.fields import DiceField

    def archive(file):
        with container.open_archive(Path(file.name)) as opened:
            list(opened.lines("posts.jsonl"))

    return {
        "post": lambda file: markup.parse(file.read().decode()),
        "dice": lambda file: DiceField().clean(file.read().decode()),
        "image": lambda file: pictures.illustration(File(file)),
        "roster": lambda file: [list(grid.rows) for grid in grids(file.read(), len)],
        "log": lambda file: verify(lines_of(file)),
        "archive": archive,
        "small-site": override_settings(ARCHIVE_LIMIT=2**20)(archive),
        "careless": lambda file: file.read(),
    }


def main():
    django.setup()
    known, answers = readers(), []
    taken = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (taken + HEADROOM,) * 2)
    for argument in sys.argv[1:]:
        reader, _sign, path = argument.partition("=")
        try:
            with Path(path).open("rb") as file:
                known[reader](file)
            answers.append("accepted")
        except Exception as error:
            answers.append(f"{type(error).__name__}: {error}")
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
