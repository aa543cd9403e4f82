"""What a run leaves for the checks: what its members saw, and what the site kept."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

# Every post and roll carries one, such as `post12x3`: the third thing that member 12 wrote.
MARK = re.compile(r"\b(?:post|roll)\d+x\d+\b")
# Planted figures have six digits or nine, as no group of a hash or a UUID has.
_FIGURE = re.compile(r"(?<![\w.])\d{3}(?:,?\d{3}){1,2}(?!\w)")


def figures_in(text: str) -> set[int]:
    return {int(digits.replace(",", "")) for digits in _FIGURE.findall(text)}


@dataclass(frozen=True)
class Seat:
    number: int
    role: str
    email: str
    session: str


@dataclass(frozen=True)
class Table:
    """A campaign as it was before play."""

    name: str
    system: str
    seats: list[Seat]
    paths: dict[str, str]  # by route
    sheet_pages: list[str]
    npcs: dict[str, Any]  # their first sheets, which the log does not hold
    public_figures: list[int]  # a player character's Body is on the sheet


@dataclass(frozen=True)
class Failure:
    """A request that got a 5xx, or no whole answer."""

    request: str
    status: int | None
    began: float
    ended: float


@dataclass
class Seen:
    """Members' threads only add to it, each time in one step, and so need no lock."""

    requests: list[float] = field(default_factory=list)  # the seconds that each took
    acknowledged: list[str] = field(default_factory=list)  # marks
    sent_again: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
    resolved_at: set[str] = field(default_factory=set)  # tables, where a roll dealt damage
    heads: list[tuple[str, str]] = field(default_factory=list)  # a table and its log's last hash
    gm_figures: set[int] = field(default_factory=set)
    player_figures: dict[int, str] = field(default_factory=dict)  # and where each was first seen
    gm_only_parts: set[str] = field(default_factory=set)  # where a player was sent one

    def shown(self, seat: Seat, where: str, text: str) -> None:
        if seat.role == "gm":
            self.gm_figures.update(figures_in(text))
            return
        where = f"{where}, to {seat.role} {seat.number}"
        for figure in figures_in(text):
            self.player_figures.setdefault(figure, where)
        if "data-gm-only" in text:
            self.gm_only_parts.add(where)


@dataclass
class Evidence:
    tables: list[Table]
    seen: Seen
    faults: Counter[str]
    outages: list[tuple[float, float]]  # of PostgreSQL
    posts: list[str]
    sheets: dict[str, Any]  # by character
    logs: dict[tuple[str, str], list[str]]  # the lines of each download, by table and role
    backlog: dict[str, int]
    mail: int
    output: str  # of the server, the worker and beat
