"""A whole log, as one reader may have it, in stretches small enough to stream."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from campaign.ledger.disclose import disclose
from campaign.ledger.models import Entry
from campaign.table.models import Viewer

STRETCH = 50  # a client that reads slowly keeps one in memory

# JSON allows these in a string, but some readers would end the line at them.
_LINE_BREAKS = {chr(code): f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def stretches(viewer: Viewer) -> Iterator[QuerySet[Entry]]:
    """Stops at the entry that was last when it began.

    A later entry might open one that has already been sent sealed, and the file would then fail.
    """
    entries = Entry.objects.for_reader(viewer).order_by("number")
    length = entries.values_list("number", flat=True).reverse()[0] + 1
    for start in range(0, length, STRETCH):
        yield entries.filter(number__gte=start, number__lt=min(start + STRETCH, length))


def _lines(entries: QuerySet[Entry], viewer: Viewer) -> str:
    records = (entry.as_json() for entry in disclose(entries, viewer))
    lines = (json.dumps(r, ensure_ascii=False, separators=(",", ":")) for r in records)
    text = "".join(f"{line}\n" for line in lines)
    for sign, escape in _LINE_BREAKS.items():
        text = text.replace(sign, escape)
    return text


def json_lines(viewer: Viewer) -> Iterator[str]:
    return (_lines(entries, viewer) for entries in stretches(viewer))
