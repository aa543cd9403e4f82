"""One run, from an empty folder to the evidence."""

import json
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from tests.soak.browser import Browser, Surprise
from tests.soak.evidence import Evidence, Seen, Table
from tests.soak.faults import Faults
from tests.soak.members import Member
from tests.soak.processes import PATIENCE, Stuck, comes_true
from tests.soak.site import Site

BETWEEN_FAULTS = 3  # seconds
_SHEETS = (
    "SELECT CAST(c.uuid AS TEXT), CAST(s.data AS TEXT) "
    "FROM table_character c JOIN sheets_sheet s ON s.id = c.sheet_id"
)


@dataclass(frozen=True)
class Plan:
    database: str
    seconds: int
    members: int
    seed: int
    faults: bool


def soak(plan: Plan, folder: Path) -> Evidence:
    with ExitStack() as stack:
        site = Site(folder, plan.database, stack)
        tables = site.seat(plan.members, plan.seed)
        seen, faults = Seen(), Faults(site, plan.seed)
        # Seating leaves events. Once they are gone, there is a working worker to kill.
        if not comes_true(lambda: not site.backlog()):
            raise Stuck(f"Background work never began:\n{site.worker.output[-2000:]}")
        _play(plan, site, tables, seen, faults)

        def has_caught_up() -> bool:
            faults.supervise()
            return bool(site.inbox) and not site.backlog()

        comes_true(has_caught_up)
        return _gather(site, tables, seen, faults)


def _play(plan: Plan, site: Site, tables: list[Table], seen: Seen, faults: Faults) -> None:
    """On a slow machine it goes on past its time, until all that it should try has been tried."""
    stop, end = threading.Event(), time.monotonic() + plan.seconds
    members = [
        Member(site.port, table, seat, seen, plan.seed, faults=plan.faults)
        for table in tables
        for seat in table.seats
    ]
    threads = [threading.Thread(target=m.live, args=[stop], daemon=True) for m in members]

    def is_over() -> bool:
        tried = len(seen.resolved_at) == len(tables) and seen.heads
        complete = tried and (faults.all_done or not plan.faults)
        return time.monotonic() >= end + (0 if complete or seen.surprises else PATIENCE)

    try:
        for thread in threads:
            thread.start()
        while not is_over():
            time.sleep(BETWEEN_FAULTS)
            faults.supervise()
            if plan.faults and not (faults.all_done and time.monotonic() >= end):
                faults.strike()
    finally:
        stop.set()
    if not comes_true(lambda: not any(thread.is_alive() for thread in threads)):
        raise Stuck("Some members never finished what they were doing.")


def _gather(site: Site, tables: list[Table], seen: Seen, faults: Faults) -> Evidence:
    logs = {}
    for table in tables:
        for seat in table.seats[:2]:  # the GM and a player
            try:
                page = Browser(site.port, seat, seen).get(table.paths["log_jsonl"])
            except Surprise as surprise:
                raise Stuck(f"A log could not be downloaded: {surprise}") from None
            logs[table.name, seat.role] = page.text.splitlines()
    readers, mail = {seat.email: seat for t in tables for seat in t.seats}, list(site.inbox)
    for address, text in mail:
        seen.shown(readers[address], "a mail", text)
    return Evidence(
        tables,
        seen,
        faults.done,
        faults.outages,
        posts=[body for (body,) in site.database.rows("SELECT body FROM threads_post")],
        sheets={str(UUID(key)): json.loads(data) for key, data in site.database.rows(_SHEETS)},
        logs=logs,
        backlog=site.backlog(),
        mail=len(mail),
        output=site.web.output + site.worker.output + site.beat.output,
    )
