"""The roll log as CSV. Each row holds what the reader's card shows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _

from campaign.ledger.download import entry_batches
from campaign.play.cards import EntryCard, cards_of
from campaign.table.models import Viewer
from campaign.threads.models import Post
from campaign.views.log.filters import TYPES, VISIBILITIES
from rules.plug.display import Card, CardDice, Term

# Where the list separator is a semicolon or a tab, a spreadsheet starts new cells inside ours.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "\xa0]*[=+\-@＝＋－＠])""")


def escape_formula(cell: str) -> str:
    """The text, with an apostrophe wherever a spreadsheet could start a formula."""
    return _FORMULA.sub(r"\1'", cell.strip())


def csv_lines(viewer: Viewer) -> Iterator[str]:
    # Without the byte order mark, Excel reads UTF-8 as the system's code page.
    yield "\ufeff" + _to_csv([_headings(viewer)])
    for entries in entry_batches(viewer):
        yield _csv_batch(cards_of(entries, viewer, intentions=True), viewer)


def _csv_batch(cards: Sequence[EntryCard], viewer: Viewer) -> str:
    posts = Post.objects.visible_to(viewer).filter(pk__in={c.source.post_id for c in cards})
    scenes = dict(posts.values_list("pk", "scene__title"))
    return _to_csv(_row(c, scenes.get(c.source.post_id or 0, ""), viewer) for c in cards)


def _to_csv(rows: Iterable[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(escape_formula, row) for row in rows)
    return text.getvalue()


def _headings(viewer: Viewer) -> list[str]:
    return [
        _("Entry"),
        _("Time (UTC)"),
        _("Type"),
        _("Visibility"),
        _("Follows from"),
        _("Scene"),
        _("Character"),
        _("Description"),
        _("Intention"),
        _("Modifiers"),
        _("Dice"),
        _("Outcome"),
        _("Notes"),
        *([_("GM only")] if viewer.is_gm else []),
        _("Hash"),
    ]


def _row(entry: EntryCard, scene: str, viewer: Viewer) -> list[str]:
    header, card = entry.source.header, entry.card
    actor = entry.source.summary.read()["actor"] if entry.source.summary else None
    wounded = (f"{h.name}: {h.wound.label}. {h.wound.description}" for h in card.wounded)
    return [
        str(entry.number),
        header["time"].replace("T", " ").removesuffix("Z"),
        str(TYPES[header["type"]]),
        str(VISIBILITIES[header["visibility"]]),
        "" if header["refers"] is None else str(header["refers"]),
        scene,
        actor["name"] if actor else _joined(rival.name for rival in card.rivals),
        card.title,
        _joined(entry.intentions),
        _joined([_terms(card.terms), *(_labelled(r.name, _terms(r.terms)) for r in card.rivals)]),
        _dice(card),
        _joined([card.outcome, *(_labelled(rival.name, rival.outcome) for rival in card.rivals)]),
        _joined([*entry.labels, *(card.throw.notes if card.throw else ()), *card.notes, *wounded]),
        *([_figures(entry)] if viewer.is_gm else []),
        entry.source.hash,
    ]


def _joined(parts: Iterable[object]) -> str:
    return " · ".join(str(part) for part in parts if part)


def _labelled(name: str, text: str) -> str:
    return f"{name}: {text}" if text else ""


def _terms(terms: Iterable[Term]) -> str:
    return ", ".join(f"{term.reason} {term.number}".strip() for term in terms).replace(
        ", = ", " = "
    )


def _throw(throw: CardDice | None) -> str:
    if throw is None:
        return ""
    dropped = _("%(face)s (dropped)")
    faces = (dropped % {"face": die.face} if die.dropped else die.face for die in throw.dice)
    return f"{', '.join(faces)} {throw.reading}".strip()


def _dice(card: Card) -> str:
    return _joined([_throw(card.throw), *(_labelled(r.name, _throw(r.throw)) for r in card.rivals)])


def _figures(entry: EntryCard) -> str:
    figures = (f"{figure.label} {figure.value}" for figure in entry.figures)
    return _joined([_dice(entry.unsealed) if entry.unsealed else "", *figures])
