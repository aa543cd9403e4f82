#!/usr/bin/env python3
"""Django's command line. Outside an environment that has Django, it uses the project's own."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    if not (find_spec("django") and find_spec("allauth")):
        python = Path(__file__).resolve().parent / "bin" / "python"
        os.execv(python, [str(python), *sys.argv])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "candil.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
