"""Finds where code ends. An unclosed mark is plain text, so a stray one swallows nothing."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

_ENDS = re.compile(r"``*|\[/code\]|\n(?=[ \t>]*\n)", re.IGNORECASE)
_MARGIN = re.compile(r"[ \t>]{0,80}")


@dataclass(frozen=True)
class Code:
    text: str
    is_block: bool


class CodeFinder:
    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def ends(self) -> dict[str, list[int]]:
        ends = defaultdict(list)
        for end in _ENDS.finditer(self.source):
            ends[end[0].lower()].append(end.start())
        return ends

    def _next(self, end: str, start: int) -> int:
        places = self.ends[end]
        index = bisect_left(places, start)
        return places[index] if index < len(places) else len(self.source)

    def after(self, opener: re.Match[str], line_start: int) -> tuple[Code, int] | None:
        """The code that these backticks or this `[code]` open, and where its closer ends."""
        closer = opener[0] if opener[0].startswith("`") else "[/code]"
        end = self._next(closer, opener.end())
        fenced = len(closer) >= 3
        if end == len(self.source) or (not fenced and self._next("\n", opener.end()) < end):
            return None
        text = self.source[opener.end() : end]
        if fenced and "\n" in text:
            margin = _MARGIN.match(self.source, line_start)
            return Code(_strip_margin(margin[0] if margin else "", text), True), end + len(closer)
        return Code(text.replace("\n", " ").strip() or text, False), end + len(closer)


def _strip_margin(margin: str, text: str) -> str:
    """Strips the enclosing quote's `>` marks from the lines of a code block."""
    first, *rest = text.split("\n")
    lines = ["" if line == margin.rstrip() else line.removeprefix(margin) for line in rest]
    return "\n".join([first.strip(), *lines]).strip("\n").rstrip()
