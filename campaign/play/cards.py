"""Entries of the log as cards to read, built only from what was disclosed to the reader."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from campaign.ledger.disclose import Disclosure, disclose
from campaign.ledger.models import Entry, Type, Visibility
from campaign.table.models import Viewer
from rules.plug.display import Card, Figure, Reading
from rules.plug.system import System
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
    def secret(self) -> bool:
        return bool(self.source.header["visibility"] == Visibility.SECRET)


def cards_of(entries: QuerySet[Entry], viewer: Viewer) -> list[EntryCard]:
    cards = [_card(viewer.campaign.system, entry) for entry in disclose(entries, viewer)]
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

    return [replace(entry, card=redescribed(entry.card)) for entry in cards]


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
    if card := _table_card(system, reading):
        return EntryCard(entry, card)
    whole = None
    if entry.detail:
        detail = entry.detail.read()
        whole = system.card(replace(reading, detail=detail["facts"], dice=tuple(detail["dice"])))
    sealed = summary["sealed"]
    return EntryCard(
        entry,
        whole if whole and not sealed else system.card(reading),
        sealed=sealed,
        labels=_labels(system, summary),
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


def _table_card(system: System[Any], reading: Reading) -> Card | None:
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
