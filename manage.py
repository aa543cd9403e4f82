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
    from candil import cli

    cli.main(["manage", *sys.argv[1:]])


if __name__ == "__main__":
    main()
