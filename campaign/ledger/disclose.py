"""An entry as one reader may have it. Pages and files are built from this, never from `Entry`."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaign.ledger import format
from campaign.ledger.models import Entry
from campaign.table.models import Viewer


@dataclass(frozen=True)
class Layer:
    salt: str
    content: dict[str, Any]
    words: dict[str, dict[str, str]]

    def read(self) -> dict[str, Any]:
        def find(digest: str) -> str:
            return self.words[digest]["text"] if digest in self.words else _("[struck out]")

        layer: dict[str, Any] = format.with_text(self.content, find)
        return layer


@dataclass(frozen=True)
class Disclosure:
    hash: str
    header: dict[str, Any]
    created_at: datetime
    post_id: int | None = None
    summary: Layer | None = None
    detail: Layer | None = None
    effects: Layer | None = None

    def as_json(self) -> dict[str, Any]:
        layers = {name: vars(layer) for name in format.LAYERS if (layer := getattr(self, name))}
        return {"hash": self.hash, "header": self.header, **layers}


def disclose(entries: QuerySet[Entry], viewer: Viewer) -> list[Disclosure]:
    """The entries come from `Entry.objects.for_reader` or `told_to`, for the same viewer."""
    return [_disclosure(entry, viewer) for entry in entries.prefetch_related("words")]


def _disclosure(entry: Entry, viewer: Viewer) -> Disclosure:
    header = json.loads(entry.header)
    if not entry.told:
        return Disclosure(entry.hash, header, entry.created_at)
    summary = _layer(entry, "summary")
    return Disclosure(
        entry.hash,
        header,
        entry.created_at,
        entry.post_id,
        summary,
        _layer(entry, "detail") if viewer.is_gm or not summary.content["sealed"] else None,
        _layer(entry, "effects") if viewer.is_gm else None,
    )


def _layer(entry: Entry, name: str) -> Layer:
    # No trigger guards the words, so those that no longer match their hash count as struck out.
    words = {
        w.digest: {"salt": w.salt, "text": w.text}
        for w in entry.words.all()
        if w.layer == name and w.digest == format.commitment(bytes.fromhex(w.salt), w.text.encode())
    }
    return Layer(getattr(entry, f"{name}_salt"), json.loads(getattr(entry, name)), words)
