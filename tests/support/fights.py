"""Encounters of any size, in either system."""

from campaign.play.board import Board
from campaign.table.models import Character
from rules.d100.initiative import Initiative
from rules.engine import Text
from rules.two_d20.turns import Arrange
from sheets.models import Sheet


def fight(table, size):
    """Brings the scene's encounter up to `size`, with copies of the NPC. Returns the NPCs."""
    have = table.campaign.characters.count()
    Character.objects.bulk_create(
        Character(
            campaign=table.campaign,
            true_name=f"Raider {number:03}",
            is_npc=True,
            status=Character.Status.ACTIVE,
            sheet=Sheet.objects.create(data=table.npc.sheet.data),
        )
        for number in range(have, size)
    )
    board = Board(table.campaign, table.scene)
    if table.SYSTEM == "d100":
        fighting = board.table.stage.encounter.order if board.table.stage.encounter else ()
        step = Initiative(tuple(each for each in board.characters if each not in fighting))
    else:
        step = Arrange(tuple(board.characters), (Text("Yard"), Text("Roof")))
    table.finish(table.roll(step))
    return list(table.campaign.characters.filter(true_name__startswith="Raider").order_by("pk"))
