"""Entries of the log as cards to read, built only from what was disclosed to the reader."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaign.ledger.disclose import Disclosure, disclose
from campaign.ledger.models import Entry, Type, Visibility
from campaign.table.models import Viewer
from rules.plug.display import Card, Figure, Reading
from rules.plug.system import System
from rules.replay import dice_of
from sheets.faces import described
from sheets.models import WoundDescription


@dataclass(frozen=True)
class EntryCard:
    source: Disclosure
    card: Card
    sealed: bool = False
    labels: list[str] = field(default_factory=list)
    intentions: list[str] = field(default_factory=list)
    # For a GM alone: the card with its seal broken, and the figures of its effects.
    unsealed: Card | None = None
    figures: list[Figure] = field(default_factory=list)

    @property
    def number(self) -> int:
        return int(self.source.header["number"])

    @property
    def is_roll(self) -> bool:
        return bool(self.source.header["type"] == Type.ROLL)

    @property
    def mendable(self) -> bool:
        kind = self.source.summary and self.source.summary.content["kind"]
        return not self.source.mended_by and kind not in ("void", "override")

    @property
    def explanation(self) -> str:
        """What an entry of this type is, in plain words."""
        return {
            "start": _("This is the first entry. Every later one is chained to it."),
            "roll": _(
                "The GM set the roll up, and then the server threw the dice. They were fixed "
                "before anyone knew what they were for, by a secret that the entry before this "
                "one vouches for."
            ),
            "choice": _(
                "The rules left a decision open after the dice, and this is what was decided."
            ),
            "adjust": _("This changed something without dice."),
            "void": _("The GM took an earlier entry back. It stays in the log, with no effect."),
            "correct": _("The GM changed an earlier roll’s modifiers. No new dice were thrown."),
            "override": _("The GM put a ruling in place of what an earlier entry’s dice gave."),
            "open": _("The GM let everyone read entries that had been hidden."),
        }.get(self.source.header["type"], "")

    @property
    def hidden(self) -> bool:
        return (self.secret or self.sealed) and self.source.opened_by is None

    @property
    def secret(self) -> bool:
        return bool(self.source.header["visibility"] == Visibility.SECRET)


def cards_of(entries: QuerySet[Entry], viewer: Viewer) -> list[EntryCard]:
    cards = [_card(viewer.campaign.system, entry) for entry in disclose(entries, viewer)]
    cards = _with_mends(cards, viewer)
    victims = {hurt.victim for entry in cards for hurt in entry.card.hurts}
    if not victims:
        return cards
    descriptions = defaultdict(list)
    rows = WoundDescription.objects.filter(sheet__character__uuid__in=victims)
    for row in rows.annotate(victim=F("sheet__character__uuid")):
        descriptions[str(row.victim)].append(row)

    def redescribed(card: Card) -> Card:
        hurts = (replace(h, wound=described(h.wound, descriptions[h.victim])) for h in card.hurts)
        return replace(card, hurts=tuple(hurts))

    # An undone wound's key may have gone to another since.
    return [e if e.source.mended_by else replace(e, card=redescribed(e.card)) for e in cards]


def _mend_label(mend: Disclosure, facts: Mapping[str, Any]) -> str:
    sentences = {
        "void": _("Voided by #%(by)s: %(reason)s"),
        "correct": _("Corrected by #%(by)s: %(reason)s"),
        "override": _("Overridden by #%(by)s: %(reason)s"),
    }
    return sentences[mend.header["type"]] % {"by": mend.header["number"], **facts["mends"]}


def _with_mends(cards: list[EntryCard], viewer: Viewer) -> list[EntryCard]:
    numbers = {card.source.mended_by for card in cards} - {None}
    if not numbers:
        return cards
    mends = disclose(Entry.objects.told_to(viewer).filter(number__in=numbers), viewer)
    known = {mend.header["number"]: mend for mend in mends}

    def label(card: EntryCard) -> str:
        mend = known.get(card.source.mended_by)
        if mend and mend.summary and mend.header["refers"] == card.number:
            return _mend_label(mend, mend.summary.read()["facts"])
        return _("Undone by #%(by)s, with the roll that led to it") % {"by": card.source.mended_by}

    return [replace(c, labels=[label(c), *c.labels]) if c.source.mended_by else c for c in cards]


def _history(entry: Disclosure, summary: Mapping[str, Any]) -> Iterator[str]:
    """What the entry mends, and whether it was once hidden."""
    if mends := summary["facts"].get("mends"):
        sentences = {
            "void": _("Why: %(reason)s"),
            "correct": _("Corrects #%(number)s, on the same dice: %(reason)s"),
            "override": _("The GM’s ruling, in place of #%(number)s: %(reason)s"),
        }
        yield sentences[entry.header["type"]] % {"number": entry.header["refers"], **mends}
        if mends["also"]:
            yield _("Also undoes %(numbers)s") % {"numbers": _numbers(mends["also"])}
    if entry.opened_by:
        secret = entry.header["visibility"] == Visibility.SECRET
        was = (
            _("Rolled in secret, and opened by #%(by)s.")
            if secret
            else _("Rolled sealed, and opened by #%(by)s.")
        )
        around = ngettext(
            "%(count)s other hidden roll stood within ten entries of it.",
            "%(count)s other hidden rolls stood within ten entries of it.",
            entry.hidden_around,
        )
        yield f"{was} {around}" % {"by": entry.opened_by, "count": entry.hidden_around}


def _numbers(numbers: list[int]) -> str:
    return ", ".join(f"#{number}" for number in numbers)


def _card(system: System[Any], entry: Disclosure) -> EntryCard:
    if entry.summary is None:
        rolled = entry.header["type"] == Type.ROLL
        title = _("The GM rolled in secret") if rolled else _("The GM recorded something in secret")
        return EntryCard(entry, Card(title))
    summary = entry.summary.read()
    reading = Reading(
        summary["kind"],
        summary["actor"]["name"] if summary["actor"] else "",
        tuple(summary["modifiers"]),
        summary["facts"],
        summary["outcome"],
    )
    history = list(_history(entry, summary))
    if card := _table_card(system, reading, entry.header["refers"]):
        return EntryCard(entry, card, labels=history)
    whole = None
    if entry.detail and not reading.summary.get("ruled"):
        detail = entry.detail.read()
        whole = system.card(replace(reading, detail=detail["facts"], dice=tuple(dice_of(detail))))
    sealed = summary["sealed"] and not entry.opened_by
    return EntryCard(
        entry,
        whole if whole and not sealed else system.card(reading),
        sealed=sealed,
        labels=history + _labels(system, summary),
        intentions=[intention["says"] for intention in summary["intentions"]],
        unsealed=whole if sealed else None,
        figures=system.effect_figures(entry.effects.read()["facts"]) if entry.effects else [],
    )


def _labels(system: System[Any], summary: Mapping[str, Any]) -> list[str]:
    labels = []
    if summary["attempt"] == 2:
        labels.append(_("Second roll of the same check"))
    elif summary["attempt"] > 2:
        labels.append(_("Roll %(number)s of the same check") % {"number": summary["attempt"]})
    if override := summary["override"]:
        rules = "; ".join(map(system.rule, override["rules"]))
        sentence = _("The GM set a rule aside (%(rules)s): %(reason)s")
        labels.append(sentence % {"rules": rules, "reason": override["reason"]})
    return labels


def _table_card(system: System[Any], reading: Reading, refers: int | None) -> Card | None:
    """The entries that are about the table, whatever its rules."""
    facts = {"name": reading.actor, **reading.summary}
    match reading.kind:
        case "start":
            return Card(_("The log begins"), notes=(_dice_note(reading.summary["open_dice"]),))
        case "rules_changed":
            changed = reading.summary["changed"].items()
            notes = (
                _dice_note(v) if k == "open_dice" else system.house_rule(k, v) for k, v in changed
            )
            return Card(_("The campaign’s rules change"), notes=tuple(notes))
        case "void" | "override":
            title = (
                _("The GM voids #%(number)s")
                if reading.kind == "void"
                else _("The GM overrides #%(number)s")
            )
            pools = tuple(filter(None, [system.pools_note(reading.summary["pools"])]))
            return Card(
                title % {"number": refers},
                outcome=str(system.outcomes.get(reading.outcome, "")),
                notes=pools,
            )
        case "open":
            opens = reading.summary["opens"]
            title = ngettext(
                "The GM opens %(count)s hidden entry",
                "The GM opens %(count)s hidden entries",
                len(opens),
            )
            return Card(
                title % {"count": len(opens)}, notes=(_numbers(opens),) * (len(opens) <= 20)
            )
        case "joined":
            return Card(_("%(name)s enters play") % facts)
        case "retired":
            return Card(_("%(name)s retires") % facts)
        case "returned":
            return Card(_("%(name)s returns to play") % facts)
        case "renamed":
            return Card(_("%(former)s is now called %(name)s") % facts)
        case "wound_described":
            title = _("A wound of %(name)s’s is described anew") % facts
            return Card(title, notes=tuple(filter(None, [reading.summary["description"]])))
    return None


def _dice_note(open_dice: bool) -> str:
    if open_dice:
        return _("Dice are open, even those that wound a player character.")
    return _("Dice that wound or heal a player character are sealed.")
