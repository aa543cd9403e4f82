from dataclasses import dataclass
from typing import Self

from django.http import HttpRequest

from rules.typed import integer


@dataclass(frozen=True)
class Pages:
    number: int
    last: int

    @classmethod
    def asked(cls, request: HttpRequest, *, last: int, default: int) -> Self | None:
        number = integer(request.GET["page"]) if "page" in request.GET else default
        return cls(number, last) if number is not None and 1 <= number <= last else None

    @property
    def is_last(self) -> bool:
        return self.number == self.last

    @property
    def links(self) -> list[int | None]:
        """The ends and the neighbours of this page, with None for each gap."""
        near = {1, self.last, *range(self.number - 2, self.number + 3)}
        links: list[int | None] = []
        for number in sorted(near & set(range(1, self.last + 1))):
            links += [number] if number == 1 or number - 1 in near else [None, number]
        return links
