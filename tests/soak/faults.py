"""What is done to the site while its members play. Each fault ends with the service back."""

import os
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

from tests.soak.databases import Postgres
from tests.soak.processes import Service, Stuck, comes_true
from tests.soak.site import Site

LONGEST_OUTAGE = 2.0  # seconds, besides what the service takes to start
GAVE_UP = "Could not start worker processes"


class Faults:
    def __init__(self, site: Site, seed: int) -> None:
        self.site, self.chance = site, random.Random(seed)
        self.done = Counter[str]()
        self.outages: list[tuple[float, float]] = []
        self.kinds: dict[str, Callable[[], None]] = {
            "web worker killed": lambda: self._kill_a_child_of(site.web),
            "Celery process killed": lambda: self._kill_a_child_of(site.worker),
            "Celery worker killed": lambda: self._restart(site.worker),
            "Redis killed": lambda: self._restart(site.redis),
        }
        if isinstance(database := site.database, Postgres):
            self.kinds["PostgreSQL crashed"] = lambda: self._crash(database)
        self._order, self._forgiven = self._rounds(), 0

    def _rounds(self) -> Iterator[str]:
        while True:
            yield from self.chance.sample(list(self.kinds), len(self.kinds))

    @property
    def all_done(self) -> bool:
        return self.done.keys() == self.kinds.keys()

    def strike(self) -> None:
        kind = next(self._order)
        self.kinds[kind]()
        self.done[kind] += 1

    def supervise(self) -> None:
        """Celery gives up if a process dies while it starts, and counts on being started again."""
        worker = self.site.worker
        if not worker.is_running and worker.output.count(GAVE_UP) > self._forgiven:
            self._forgiven = worker.output.count(GAVE_UP)
            self._restart(worker)

    def _kill_a_child_of(self, service: Service) -> None:
        """Its parent has to replace it."""

        def killed() -> bool:
            self.supervise()
            children = service.children()
            if children:
                with suppress(ProcessLookupError):  # the last one killed, still on its way out
                    os.kill(self.chance.choice(children), signal.SIGKILL)
            return bool(children)

        if not comes_true(killed):
            raise Stuck(f"The {service.log.stem} service has no process left to work.")

    def _restart(self, service: Service) -> None:
        service.end()
        time.sleep(self.chance.uniform(0, LONGEST_OUTAGE))
        service.start()

    def _crash(self, database: Postgres) -> None:
        began = time.monotonic()
        database.crash()
        time.sleep(self.chance.uniform(0, LONGEST_OUTAGE))
        database.server.start()
        self.outages.append((began, time.monotonic()))
