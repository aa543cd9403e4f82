"""The workbook that a GM downloads to fill in."""

import io

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

TEXT = "@"


def workbook(rows: list[list[str]], title: str) -> bytes:
    """Every cell is text, so that no name runs as a formula and nothing typed turns into a date."""
    book = Workbook()
    tab = book.worksheets[0]
    tab.title, tab.freeze_panes = title, "B2"
    for place, texts in enumerate(zip(*rows, strict=True), 1):
        column = tab.column_dimensions[get_column_letter(place)]
        column.width, column.number_format = min(40, max(map(len, texts)) + 3), TEXT
        for row, text in enumerate(texts, 1):
            cell = tab.cell(row, place, ILLEGAL_CHARACTERS_RE.sub("", text))
            cell.data_type, cell.number_format, cell.font = "s", TEXT, Font(bold=row == 1)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
