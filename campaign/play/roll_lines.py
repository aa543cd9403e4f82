"""Sums up a post's cards: one line for each action, together with the entries that it led to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from campaign.ledger.disclose import MENDS
from campaign.play.cards import EntryCard
from rules.plug.display import Card, Tone
from rules.plug.gist import OPPOSITE, Party, Result, wound_results

MAX_DICE = 7  # with more, they are left to the card


@dataclass
class RollLine:
    cards: list[EntryCard]
    title: str
    tone: Tone = "plain"
    dice: list[list[str]] = field(default_factory=list)  # each side's faces
    results: list[Result] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    is_bookkeeping: bool = False

    @property
    def first(self) -> EntryCard:
        return self.cards[0]

    @property
    def is_secret(self) -> bool:
        return self.first.secret and self.first.hidden

    @property
    def classes(self) -> str:
        if self.is_bookkeeping:
            return "bookkeeping"
        mended = " mended" if self.first.source.mended_by else ""
        tones = (self.tone, *(each.tone for each in self.results))  # a fall has only its wound's
        tone = next((each for each in tones if each != "plain"), "plain")
        return f"tone-{tone}{mended}{' secret' if self.is_secret else ''}"

    def add(self, entry: EntryCard, party: Party) -> None:
        gist, subject = entry.gist, self.first.gist.subject
        results = _results(entry, party, subject)
        if gist.role == "reroll":
            self.tone, self.dice, self.results = gist.tone, _dice(entry.card), results
        elif gist.role == "block" and gist.subject == subject and len(self.cards) == 1:
            self.tone = OPPOSITE[self.tone]
            self.results = [Result(each.text, self.tone) for each in results]
        else:
            self.results += results
        if not entry.source.mended_by:  # the first card has said why
            self.labels += [each for each in entry.labels if each not in self.labels]
        self.cards.append(entry)


def _results(entry: EntryCard, party: Party, subject: str) -> list[Result]:
    found = (*entry.gist.results, *wound_results(entry.card, party))
    return [each.on_line_of(subject) for each in found]


def _dice(card: Card) -> list[list[str]]:
    throws = filter(None, [card.throw, *(rival.throw for rival in card.rivals)])
    faces = ([die.face for die in throw.dice if not die.dropped] for throw in throws)
    sides = list(filter(None, faces))
    return sides if sum(map(len, sides)) <= MAX_DICE and len(card.rivals) <= 2 else []


def _joins(entry: EntryCard, line: RollLine) -> bool:
    first = line.first
    return (
        entry.gist.role in ("effect", "reroll", "block")
        and entry.source.header["type"] not in MENDS
        and bool(entry.source.mended_by) == bool(first.source.mended_by)
        and (entry.secret and entry.hidden) == line.is_secret
    )


def _line(entry: EntryCard, party: Party) -> RollLine:
    card, gist = entry.card, entry.gist
    results = [each for each in _results(entry, party, gist.subject) if each.text != card.title]
    return RollLine([entry], card.title, gist.tone, _dice(card), results, list(entry.labels))


def lines_of(cards: Iterable[EntryCard], party: Party) -> list[RollLine]:
    """In the log's order, but for one last line that holds all the bookkeeping.

    An entry with a label, such as one that was voided or broke a rule, is never folded away.
    """
    lines, bookkeeping = [], []
    holder: dict[int, RollLine] = {}
    for entry in cards:
        line = holder.get(entry.source.header["refers"])
        if entry.gist.role == "bookkeeping" and not (entry.labels or entry.secret):
            bookkeeping.append(entry)
            continue
        if line and _joins(entry, line):
            line.add(entry, party)
        else:
            lines.append(line := _line(entry, party))
        holder[entry.number] = line
    if bookkeeping:
        title = " · ".join(entry.card.title for entry in bookkeeping[:4])
        lines.append(RollLine(bookkeeping, title, is_bookkeeping=True))
    return lines
