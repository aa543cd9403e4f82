"""A PostgreSQL server and a site, on loopback, that last as long as a `with` block."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from tests.bench.timing import Failed, require
from tests.support.loopback import HOST

PATIENCE = 120  # seconds


def _programs() -> Path:
    """Debian keeps them off PATH, in a folder for each version."""
    packaged = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(packaged, key=lambda path: float(path.parts[-3]), default=None)
    if found := shutil.which("initdb") or newest:
        return Path(found).resolve().parent
    raise Failed("PostgreSQL is not installed. On Debian or Ubuntu: apt install postgresql")


@contextmanager
def postgres(port: int) -> Iterator[str]:
    """Yields its URL. The settings are PostgreSQL's own, so every commit waits for the disk."""
    programs = _programs()
    owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="candil-postgres-") as folder:
        log = Path(folder, "log")

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", "cluster", *arguments]
            done = subprocess.run(command, cwd=folder, user=owner, capture_output=True, text=True)
            if done.returncode:
                raise Failed(f"{program}: {done.stderr}{log.read_text() if log.exists() else ''}")

        if owner:
            shutil.chown(folder, owner)
        run("initdb", "--username=candil", "--auth=trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", f"--log={log}", "-o", f"-h {HOST} -p {port} -k ''")
        try:
            yield f"postgres://candil@{HOST}:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def _answers(port: int) -> bool:
    connection = HTTPConnection(HOST, port, timeout=PATIENCE)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except ConnectionError:
        return False
    finally:
        connection.close()


@contextmanager
def site(port: int, log: Path) -> Iterator[int]:
    """Yields the id of `candil serve`'s first process."""
    command = [sys.executable, "-P", "-m", "candil", "serve", "--port", str(port)]
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        until = time.monotonic() + PATIENCE
        # Its greeting comes first, so that nothing is sent to another program on that port.
        while not ("Candil is at" in log.read_text() and _answers(port)):
            alive = server.poll() is None and time.monotonic() < until
            require(alive, f"the site did not start:\n{log.read_text()}")
            time.sleep(0.2)
        yield server.pid
    except Failed as cause:
        raise Failed(f"{cause}\nThe site's log ends:\n{log.read_text()[-3000:]}") from None
    finally:
        server.terminate()
        server.wait()


def worker_peaks(server: int) -> list[float]:
    """The most memory that each worker has had resident, in MB, with what it shares."""
    peaks = []
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            status = dict(line.split(":", 1) for line in path.read_text().splitlines())
            if int(status["PPid"]) == server:
                peaks.append(int(status["VmHWM"].split()[0]) * 1024 / 1e6)
    return peaks
