"""Reads a CSV file or a workbook as rows of text, without interpreting them."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from campaign.archive.roster import workbooks
from campaign.table.errors import ActionError

MAX_MEGABYTES = 5
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
HEADINGS_WITHIN = 50  # rows that are not empty

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c]")
_FORMULA_ESCAPE = re.compile(r"^'(?=[=+\-@\d])")  # the apostrophe that escapes a formula


@dataclass(frozen=True)
class Grid:
    rows: Iterator[Row]  # without the empty ones
    tab: str = ""  # in a workbook


def grids(data: bytes, headings_in: Callable[[list[str]], int]) -> Iterator[Grid]:
    """Yields each tab's rows.

    `headings_in` counts a row's known headings, to find the separator.
    """
    if len(data) > MAX_BYTES:
        raise ActionError(
            _("A roster file can be at most %(limit)s MB.") % {"limit": MAX_MEGABYTES}
        )
    if data.startswith(b"PK\x03\x04"):
        for title, rows in workbooks.tabs(data):
            yield Grid(_non_empty(rows), title)
        return
    text = _text(data)

    def fit(separator: str) -> int:
        first = islice(
            _non_empty(_records(text[:100_000], separator, strict=False)), HEADINGS_WITHIN
        )
        return max((headings_in(cells) for _number, cells in first), default=0)

    yield Grid(_non_empty(_records(text, max(",;\t|", key=fit), strict=True)))


def _text(data: bytes) -> str:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ActionError(
            _("This is an old Excel file, or one with a password. Save it as plain .xlsx or CSV.")
        )
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, 16 or 32, with a mark or without
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text[:32]:
        raise ActionError(_("This file is not a spreadsheet. Save it as .xlsx or CSV."))
    return text


def _records(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    lines, number = io.StringIO(text, newline=""), 0
    records = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, cells in enumerate(records, 1):
            if any(cells):
                yield number, cells
    except csv.Error:
        raise ActionError(
            _(
                "Row %(row)s has a quotation mark that is not closed where its cell ends, or a "
                "cell that is far too long."
            )
            % {"row": number + 1}
        ) from None


def _non_empty(rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        clean = [cell and _clean(cell) for cell in cells]
        if any(clean):
            yield number, clean


def _clean(cell: str) -> str:
    return _FORMULA_ESCAPE.sub("", _LINE_BREAK.sub("\n", _INVISIBLE.sub("", cell)).strip())
