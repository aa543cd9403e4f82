"""A whole site on loopback, run as in production, in a folder of its own."""

import email
import email.policy
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import msgspec
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope

from tests.soak.databases import Postgres, Sqlite
from tests.soak.evidence import Table
from tests.soak.processes import Service, Stuck
from tests.support.loopback import free_port

ROOT = Path(__file__).resolve().parents[2]
WEB_WORKERS = 2
_SETTINGS = ("CANDIL_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")


class Inbox(list[tuple[str, str]]):
    """Each message's reader, and its subject and text."""

    async def handle_DATA(self, server: object, session: object, envelope: Envelope) -> str:
        message = email.message_from_bytes(
            envelope.original_content or b"", policy=email.policy.default
        )
        parts = [p.get_content() for p in message.walk() if p.get_content_maintype() == "text"]
        self.append((envelope.rcpt_tos[0], "\n".join([message["Subject"], *parts])))
        return "250 OK"


class Site:
    """The stack ends whatever has been started, however the run ends."""

    def __init__(self, folder: Path, database: str, stack: ExitStack) -> None:
        if not shutil.which("redis-server"):
            raise Stuck("Redis is not installed (apt install redis-server).")
        self.folder, self._stack = folder, stack
        self.database = Postgres(folder) if database == "postgres" else Sqlite(folder)
        if isinstance(self.database, Postgres):
            stack.callback(self.database.crash)
            self.database.server.start()

        self.inbox, smtp_port = Inbox(), free_port()
        smtp = Controller(self.inbox, hostname="127.0.0.1", port=smtp_port, ready_timeout=60)
        smtp.start()
        stack.callback(smtp.stop)

        redis_port = free_port()
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)},
            **self.database.variables,
            "CANDIL_DATA": str(folder / "data"),
            "CANDIL_WORKERS": str(WEB_WORKERS),
            "DJANGO_SETTINGS_MODULE": "candil.settings",
            "EMAIL_URL": f"smtp://127.0.0.1:{smtp_port}",
            "PYTHONPATH": str(ROOT),
            "REDIS_URL": f"redis://127.0.0.1:{redis_port}/0",
        }
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""]
        self.redis = self._start("redis", redis, "eady to accept")
        candil, self.port = [sys.executable, "-m", "candil"], free_port()
        self.web = self._start("web", [*candil, "serve", "--port", str(self.port)], "Candil is at")
        self.worker = self._start("worker", [*candil, "worker"])
        self.beat = self._start("beat", [*candil, "beat"])

    def _start(self, name: str, command: list[str], ready: str = "") -> Service:
        log = self.folder / f"{name}.log"
        service = Service(log, command, ready, env=self._environment, cwd=self.folder)
        self._stack.callback(service.end)
        service.start()
        return service

    def seat(self, members: int, seed: int) -> list[Table]:
        done = subprocess.run(
            [sys.executable, "-m", "tests.soak.seating", str(members), str(seed)],
            env=self._environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise Stuck(f"The members could not be seated:\n{done.stderr}")
        return msgspec.json.decode(done.stdout, type=list[Table])

    def backlog(self) -> dict[str, int]:
        """What background work has yet to do, in one query since events turn into notices."""
        [(events, notices)] = self.database.rows(
            "SELECT (SELECT COUNT(*) FROM threads_event), "
            "(SELECT COUNT(*) FROM pace_notice WHERE mail_at IS NOT NULL)"
        )
        counts = {"events": events, "notices to mail": notices}
        return {what: count for what, count in counts.items() if count}
