from typing import Any

from django.db import transaction

from rules import codec
from rules.plug.system import System
from sheets.display import player_sheet
from sheets.models import Sheet


@transaction.atomic
def create(system: System[Any], state: object) -> Sheet:
    sheet = Sheet.objects.create(system_key=system.key, data=codec.encode(state))
    sheet.revisions.create(version=sheet.version, data=sheet.data)
    return sheet


@transaction.atomic(savepoint=False)
def store(sheet: Sheet, state: object) -> None:
    """The caller holds the lock that orders writes to this sheet."""
    data = codec.encode(state)
    if data != sheet.data:
        sheet.data, sheet.version = data, sheet.version + 1
        sheet.save(update_fields=["data", "version"])
        sheet.revisions.create(version=sheet.version, data=data)


def describe_wound(system: System[Any], sheet: Sheet, wound: str, text: str) -> bool:
    """Saves a wound's description, and returns whether it changed. "" restores the default."""
    face = player_sheet(system, sheet)
    line = next((line for line in (*face.wounds, *face.scars) if line.key == wound), None)
    if line is None or line.description == text:
        return False
    sheet.descriptions.create(wound=wound, text=text, treated=line.treated)
    return True
