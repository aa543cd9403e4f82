"""Makes `.venv` from a pinned requirements file, then runs its Python with the other arguments.

Usage: environment.py REQUIREMENTS PYTHON-ARGUMENTS...
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def run(*command: str | Path, failure: str) -> None:
    # Standard output belongs to the command that the user asked for.
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(failure)


def prepare(requirements: Path) -> None:
    stamp = VENV / f"{requirements.name}.sha256"
    wanted = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {requirements.name} into .venv (only needed once)...", file=sys.stderr)
    if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
        run(
            *(sys.executable, "-m", "venv", "--clear", VENV),
            failure="Could not make .venv. On Debian or Ubuntu: apt install python3-venv",
        )
    run(
        *(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"),
        *("--requirement", requirements),
        failure=f"Could not install {requirements.name}; pip's reason is above.",
    )
    stamp.write_text(wanted)


def main() -> None:
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        prepare(ROOT / sys.argv[1])
    paths = [str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    os.execv(PYTHON, [str(PYTHON), *sys.argv[2:]])


if __name__ == "__main__":
    main()
