"""The `candil` command's subcommands.

Each module's `add_to` adds parsers whose default `run` takes the options and returns the exit
status or an error. None imports Django until it runs, so that `candil verify` needs no site.
"""

import argparse
import os
import sys
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port: use a number up to 65535")
    return int(text)


def open_site(*, alone: bool = False) -> None:
    """Sets Django up and locks the data folder. A restore passes `alone` for an exclusive lock."""
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured

    from candil import data

    # The database holds the next roll's secret, and saved mail holds password reset links.
    os.umask(0o077)
    try:
        django.setup()
        data.lock_folder(settings.DATA, alone=alone)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
