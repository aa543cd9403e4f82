"""The run's database, read in plain SQL so that no code under test stands in the way."""

import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg

from tests.soak.processes import Service, Stuck
from tests.support.loopback import free_port


class Sqlite:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "data" / "candil.sqlite3"
        self.variables: dict[str, str] = {}

    def rows(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(self.file, timeout=60)) as connection:
            return connection.execute(query).fetchall()


def _postgres_programs() -> Path:
    on_debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    initdb = shutil.which("initdb") or max(on_debian, default=None)
    if initdb is None:
        raise Stuck("PostgreSQL is not installed. Install it, or pass --database sqlite.")
    return Path(initdb).resolve().parent


class Postgres:
    """A new cluster, with `fsync` on as in production."""

    def __init__(self, folder: Path) -> None:
        programs, cluster, port = _postgres_programs(), folder / "postgres", free_port()
        cluster.mkdir()
        owner: dict[str, Any] = {"cwd": cluster}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root
            folder.chmod(0o711)
            shutil.chown(cluster, "postgres")
            owner["user"] = "postgres"
        options = ["--username=candil", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        made = subprocess.run(
            [programs / "initdb", "--no-sync", *options, cluster],
            capture_output=True,
            text=True,
            **owner,
        )
        if made.returncode:
            raise Stuck(f"initdb failed:\n{made.stderr}")
        self.url = f"postgres://candil@127.0.0.1:{port}/postgres"
        self.variables = {"DATABASE_URL": self.url}
        self.server = Service(
            folder / "postgres.log",
            [programs / "postgres", "-D", cluster, "-h", "127.0.0.1", "-p", str(port), "-k", ""],
            "ready to accept connections",
            **owner,
        )

    def crash(self) -> None:
        """An immediate shutdown: no checkpoint, so the next start recovers from the WAL."""
        self.server.end(signal.SIGQUIT)

    def rows(self, query: str) -> list[Any]:
        with psycopg.connect(self.url) as connection:
            return connection.execute(query).fetchall()
