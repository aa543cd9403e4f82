"""Renders imported text. It refuses nothing, and what it cannot parse stays private."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.html import linebreaks

from campaign.archive.transfer.records import MOST_NAMES
from campaign.table.refusal import Refused
from campaign.threads import markup, passage_slots, passages
from campaign.threads.names import Named, Names
from rules.typed import fold

_MENTION = re.compile(r'<span class="mention">@([^<]*)</span>')
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_BRACKET = re.compile(r"(?<!\\)\[")


def one_line(name: str) -> str:
    """Removes line breaks, since names and titles go into mail headers, which forbid them."""
    return _CONTROLS.sub(" ", name)


def names_in(drawn: Iterable[str]) -> list[str]:
    """The names that stored HTML shows as mentions, even if they have changed since."""
    found = {html.unescape(name) for text in drawn for name in _MENTION.findall(text)}
    return sorted(found)[:MOST_NAMES]


class _AsTheyWere(Names):
    def __init__(self, names: Iterable[str]) -> None:
        self.called = {fold(name): Named(name, None, ()) for name in names}

    def _load(self) -> Iterable[Named]:
        return self.called.values()

    def matching(self, typed: str) -> list[Named]:
        return [named] if (named := self.called.get(fold(typed))) else []


@dataclass(frozen=True)
class Redrawn:
    html: str
    frame: str
    passages: list[str]
    plain: bool  # some of it is shown as it was typed


def splits_into(source: str, count: int) -> bool:
    try:
        return len(passages.split(source).pieces) == count
    except Refused:
        return False


def sealed(source: str) -> str:
    """Wraps the whole text in one GM-only passage, since its private parts cannot be told apart."""
    source = source.replace(passages.OPEN, "").replace(passages.CLOSE, "")
    return "[private]\n{}\n[/private]".format(_BRACKET.sub(r"\\[", source))


def text(source: str, names: Names | None = None) -> tuple[str, bool]:
    """The HTML, and whether the markup had to be left as it was typed."""
    try:
        return markup.parse(source, names).html, False
    except Refused:
        return linebreaks(source, autoescape=True), True


def post(source: str, called: Iterable[str]) -> Redrawn:
    """The source has passed `splits_into`, or comes from `redrawing.sealed`."""
    names, split = _AsTheyWere(called), passages.split(source)
    drawn = [text(each, names) for each in (split.public, *(p.text for p in split.pieces))]
    public, *parts = (each for each, _plain in drawn)
    frame = ""
    if parts:
        try:
            frame = passage_slots.frame(split, dict(enumerate(parts)), names) or "\n"
        except Refused:
            frame = public or "\n"  # with no slot, a passage goes at the end
    return Redrawn(public, frame, parts, any(plain for _each, plain in drawn))
