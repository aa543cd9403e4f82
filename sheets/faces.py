"""The two views of a sheet. A player's has no field that could hold a GM's figure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.plug.display import Figure, SheetFace, WoundLine
from sheets.models import Sheet


@dataclass(frozen=True)
class GmSheet:
    face: SheetFace
    figures: list[Figure]


def described(line: WoundLine, descriptions: Mapping[str, str]) -> WoundLine:
    return replace(line, description=descriptions.get(line.key) or line.description)


def player_sheet(sheet: Sheet) -> SheetFace:
    face = sheet.system.face(sheet.state)
    if not (face.wounds or face.scars):
        return face
    descriptions = {row.wound: row.text for row in sheet.descriptions.all()}
    return replace(
        face,
        wounds=tuple(described(line, descriptions) for line in face.wounds),
        scars=tuple(described(line, descriptions) for line in face.scars),
    )


def gm_sheet(sheet: Sheet) -> GmSheet:
    return GmSheet(player_sheet(sheet), sheet.system.sheet_figures(sheet.state))
