"""Streams a whole log as JSON lines, with only what one reader may see."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from campaign.ledger.disclose import disclose
from campaign.ledger.models import Entry
from campaign.table.models import Viewer

BATCH_SIZE = 50  # entries; a slow client keeps one batch in memory

# JSON allows these in a string, but some readers would end the line at them.
_LINE_BREAKS = {chr(code): f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def entry_batches(viewer: Viewer) -> Iterator[QuerySet[Entry]]:
    """Yields the log in batches, up to the entry that was last when the download began.

    A later entry might open one that was already sent sealed, and the file would then fail
    verification.
    """
    entries = Entry.objects.for_reader(viewer).order_by("number")
    length = entries.values_list("number", flat=True).reverse()[0] + 1
    for start in range(0, length, BATCH_SIZE):
        yield entries.filter(number__gte=start, number__lt=min(start + BATCH_SIZE, length))


def _lines(entries: QuerySet[Entry], viewer: Viewer) -> str:
    records = (entry.as_json() for entry in disclose(entries, viewer))
    lines = (json.dumps(r, ensure_ascii=False, separators=(",", ":")) for r in records)
    text = "".join(f"{line}\n" for line in lines)
    for sign, escape in _LINE_BREAKS.items():
        text = text.replace(sign, escape)
    return text


def json_lines(viewer: Viewer) -> Iterator[str]:
    return (_lines(entries, viewer) for entries in entry_batches(viewer))
