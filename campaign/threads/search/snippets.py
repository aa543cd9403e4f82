"""The text around a search match. Snippets are plain text, for a template to escape."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

from campaign.threads import markup
from campaign.threads.search.words import FOLDING, LONGEST, Term

LEAD = 70
LENGTH = 260
SPOILER_MASK = "▒▒▒"


@dataclass(frozen=True)
class Snippet:
    kind: str
    pieces: list[tuple[str, bool]]  # each with whether it matched
    has_spoiler: bool

    @property
    def matched(self) -> bool:
        return any(matched for _text, matched in self.pieces)


def _pattern(term: Term) -> str:
    words = (re.escape(word) + r"\S*" * (len(word) == LONGEST) for word in term.words)
    return r"(?<!\S)" + " +".join(words) + (r"\S*" if term.is_prefix else r"(?!\S)")


def _matches(text: str, terms: list[Term]) -> list[tuple[int, int]]:
    """Finds matches in the folded text, and returns their spans in the original text."""
    if not terms:
        return []
    longest_first = sorted(terms, key=lambda term: -len(term.words))
    letters = list(map(FOLDING.__getitem__, map(ord, text)))
    ends = list(accumulate(map(len, letters)))
    spans: list[tuple[int, int]] = []
    for match in re.finditer("|".join(map(_pattern, longest_first)), "".join(letters)):
        start = bisect_right(ends, match.start())
        # `bisect_right` includes any combining accents after the last letter.
        end = max(bisect_left(ends, match.end()) + 1, bisect_right(ends, match.end()))
        if spans and start > spans[0][0] + LENGTH:
            break
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
    return spans


def snippet(html: str, terms: list[Term], kind: str) -> Snippet | None:
    shown = markup.without_spoilers(html, SPOILER_MASK)
    text = " ".join(markup.plain(shown).split())
    if not text:
        return None
    spans = _matches(text, terms)
    start = 0
    if spans and (first := spans[0][0]) > LEAD:
        start = text.find(" ", first - LEAD, first) + 1 or first - LEAD
    stop = min(start + LENGTH, len(text))
    if stop < len(text):
        stop = max(text.rfind(" ", stop - 30, stop), 0) or stop
    pieces, at = [("… ", False)] * (start > 0), start
    for begin, end in spans:
        if begin < stop:
            pieces += [(text[at:begin], False), (text[begin:end], True)]
            at = end
    pieces += [(text[at:stop], False), *[(" …", False)] * (max(at, stop) < len(text))]
    return Snippet(kind, pieces, has_spoiler=shown != html)
