"""What each simulated member does, until told to stop."""

import json
import random
import threading
from itertools import count

from tests.soak.browser import Browser, Form, Page, Surprise
from tests.soak.evidence import Seat, Seen, Table

LONGEST_PAUSE = 4.0  # seconds between one errand and the next
LOST_ANSWERS = 0.1  # a kill seldom falls between a commit and its answer, so members pretend
OVERTAKEN = 'id="missed"'
WORDS = ("lamp", "river", "*mill*", "wheel", "**rope**", "ladder", "stone", "night", "door", "and")
READ = ("scene", "scene", "live", "live", "home", "campaign", "cast", "log", "notifications")


class Member:
    def __init__(
        self, port: int, table: Table, seat: Seat, seen: Seen, seed: int, *, faults: bool
    ) -> None:
        self.table, self.seat, self.seen = table, seat, seen
        self.chance = random.Random(f"{seed}/{seat.number}")
        self.browser = Browser(
            port, seat, seen, lambda: faults and self.chance.random() < LOST_ANSWERS
        )
        self._written = count(1)

    def live(self, stop: threading.Event) -> None:
        errands = {
            "gm": (self.resolve, self.resolve, self.resolve, self.read),
            "player": (self.post, self.post, self.read, self.read, self.read, self.download),
            "spectator": (self.read, self.read, self.read, self.download),
        }[self.seat.role]
        while not stop.wait(self.chance.uniform(0, LONGEST_PAUSE)):
            try:
                self.chance.choice(errands)()
            except Exception as error:  # a thread that died would pass for a quiet member
                self.seen.surprises.append(f"{self.seat.role} {self.seat.number}: {error!r}")

    def _mark(self, kind: str) -> str:
        return f"{kind}{self.seat.number}x{next(self._written)}"

    def _prose(self, mark: str) -> str:
        return " ".join([mark, *self.chance.choices(WORDS, k=self.chance.randint(5, 150))])

    def read(self) -> None:
        paths = self.table.paths
        others = [self.chance.choice(self.table.sheet_pages), f"{paths['search']}?q=lamp"]
        self.browser.get(self.chance.choice([*(paths[route] for route in READ), *others]))

    def download(self) -> None:
        """Notes the log's head, which the last download must still hold."""
        route = self.chance.choice(["log_jsonl", "log_csv"])
        lines = self.browser.get(self.table.paths[route]).text.splitlines()
        if route == "log_jsonl":
            self.seen.heads.append((self.table.name, json.loads(lines[-1])["hash"]))

    def post(self) -> None:
        form, mark = (
            self.browser.get(self.table.paths["scene"]).form("composer"),
            self._mark("post"),
        )
        values = {"body": self._prose(mark), "intention": "", "skill": ""}
        if self.chance.random() < 0.5:
            values |= {"intention": "force the door", "skill": form.offers("skill")[0]}
        page = self.browser.send(form, values)
        # "Not posted yet: this arrived while you were writing." The form still has the words.
        if OVERTAKEN in page.text:
            page = self.browser.send(page.form("composer"), {})
        # Overtaken twice, they leave it as a draft. Insisting would swamp a site that is slow.
        if OVERTAKEN not in page.text:
            self._go_on(page, mark)

    def _go_on(self, answer: Page, mark: str = "") -> Page:
        if answer.status != 302:
            raise Surprise(f"POST {answer.path} gave {answer.status}. {answer.alerts}")
        if mark:
            self.seen.acknowledged.append(mark)
        return self.browser.get(answer.location)

    def resolve(self) -> None:
        """The first intention in the queue: a test, damage, and the narration."""
        page = self.browser.get(self.table.paths["queue"])
        if page.path == self.table.paths["queue"]:
            return
        desk = self._harm(self._test(page.form("desk")))
        mark = self._mark("post")
        self._go_on(self.browser.send(desk, {"narration": self._prose(mark), "do": "finish"}), mark)
        self.seen.resolved_at.add(self.table.name)

    def _test(self, desk: Form) -> Form:
        mark = self._mark("roll")
        values = {"modifier-0-value": "1", "modifier-0-reason": mark}
        if self.table.system == "d100":
            return self._roll(self._on_tab(desk, "check"), values, mark)
        return self._roll(self._on_tab(desk, "test"), values | {"test-attribute": "agility"}, mark)

    def _harm(self, desk: Form) -> Form:
        desk, mark = self._on_tab(desk, "harm"), self._mark("roll")
        victim = self.chance.choice(desk.offers("harm-victims"))
        values = {"harm-victims": victim, "harm-reason": mark}
        if self.table.system == "d100":
            values["harm-amount"] = f"2d10+{self.chance.randrange(100_000, 900_000)}"
        else:
            values |= {"harm-dice": "3", "harm-fixed": str(self.chance.randint(1, 2))}
        return self._roll(desk, values, mark)

    def _on_tab(self, desk: Form, action: str) -> Form:
        if desk.fields["action"] == [action]:
            return desk
        return self.browser.send(desk, {"action": action, "do": "update"}).form("desk")

    def _roll(self, desk: Form, values: dict[str, str], mark: str) -> Form:
        desk = self._go_on(self.browser.send(desk, values | {"do": "roll"}), mark).form("desk")
        while choices := [{n: value} for n in ("option", "answer") for value in desk.offers(n)]:
            desk = self._go_on(self.browser.send(desk, self.chance.choice(choices))).form("desk")
        return desk
