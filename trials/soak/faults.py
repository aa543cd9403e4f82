"""What is done to the site while its members play. Each fault ends with the service back."""

import os
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator

from trials.soak.databases import Postgres
from trials.soak.processes import Service, Stuck, comes_true
from trials.soak.site import Site

LONGEST_OUTAGE = 2.0  # seconds, besides what the service takes to start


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
        self._order = self._rounds()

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

    def _kill_a_child_of(self, service: Service) -> None:
        """Its parent has to replace it."""
        if not comes_true(service.children):
            raise Stuck(f"The {service.log.stem} service has no process left to work.")
        os.kill(self.chance.choice(service.children()), signal.SIGKILL)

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
