"""Reads an .xlsx file within fixed bounds of time and memory, whatever it claims to hold."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from campaign.table.errors import ActionError

MAX_UNPACKED = 16 * 1024 * 1024
MAX_PARTS = 1000
MAX_TABS = 20
MAX_TAGS = 1_000_000
MAX_OTHER_TAGS = 50_000  # outside the cells, in styles for instance, which are far slower to read
MAX_WORK = 12_000_000  # rows, cells and characters, since one string can fill every cell

NO_VALUE = "#N/A"
ERRORS = {NO_VALUE, "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}

_TAB = re.compile(rb"[<:]sheet\s")
_CELLS = re.compile(r"xl/(worksheets/[^/]+|sharedStrings|calcChain)\.xml")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".emf", ".bin")


def _too_large() -> ActionError:
    return ActionError(
        _(
            "This workbook unpacks to far more than a roster needs. Copy the characters to a new "
            "one, or save them as CSV."
        )
    )


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except ActionError:
        raise
    except Exception as error:  # openpyxl raises all kinds of errors for a faulty file
        raise ActionError(
            _("This file is damaged, or is not an .xlsx workbook. Save it again as .xlsx or CSV.")
        ) from error


def _unpack(data: bytes) -> io.BytesIO:
    """Copies the ZIP without compression, reading each part only up to its declared size."""
    plain, tags, other_tags, tabs = io.BytesIO(), 0, 0, 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(plain, "w") as copy:
        parts = {part.filename: part for part in packed.infolist()}
        if "content.xml" in parts:
            raise ActionError(_("This is an OpenDocument file. Save it as .xlsx or CSV."))
        if len(parts) > MAX_PARTS or sum(p.file_size for p in parts.values()) > MAX_UNPACKED:
            raise _too_large()
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(name)
            if name.lower().endswith(_PICTURES):
                continue
            with packed.open(part) as source:
                content = source.read(part.file_size)
            copy.writestr(name, content)
            tags += content.count(b"<")
            other_tags += 0 if _CELLS.fullmatch(name) else content.count(b"<")
            tabs += len(_TAB.findall(content.replace(b"\0", b"")))
    if tags > MAX_TAGS or other_tags > MAX_OTHER_TAGS or tabs > MAX_TABS:
        raise _too_large()
    return plain


def _text(cell: Any, formula: object) -> str:
    """The cell's text, as the spreadsheet shows it."""
    value = cell.value
    if value is None:
        # A formula that gave "" has the type "str". One that was never worked out has none.
        return NO_VALUE if formula is not None and cell.data_type == "n" and formula != "" else ""
    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        return f"{value * 100:.12g}%" if percent else f"{value:.12g}"
    return str(value)


def tabs(data: bytes) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """The title and the numbered rows of each tab that is not hidden."""
    work = 0

    def rows(values: Any, formulas: Any) -> Iterator[tuple[int, list[str]]]:
        nonlocal work
        with _reading():
            for sheet in (values, formulas):
                sheet.reset_dimensions()  # some programs declare too few
            both = zip(values.rows, formulas.values, strict=True)
            for number, (cells, typed) in enumerate(both, 1):
                texts = list(map(_text, cells, typed))
                work += 4 + 4 * len(texts) + sum(map(len, texts))
                if work > MAX_WORK:
                    raise _too_large()
                if texts:
                    yield number, texts

    with _reading():
        plain = _unpack(data)
        values, formulas = (
            load_workbook(plain, read_only=True, data_only=cached, keep_links=False).worksheets
            for cached in (True, False)
        )
    for sheet, twin in zip(values, formulas, strict=True):
        if sheet.sheet_state == "visible":
            yield sheet.title, rows(sheet, twin)
