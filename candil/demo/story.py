"""Low Water, the demo campaign for d100.

The dice are real, so no two demos read alike. Whatever they show, the player characters end
alive and armed: no harm dealt to one of them can be worse than moderate, and none is harmed twice.
The square is played before the encounters, so that its plain intentions head the queue.
"""

from campaign.table.models import Campaign
from candil.demo import cast
from candil.demo.scenes import bridge, church, road, shore, square


def play(table: cast.Cast | None = None) -> Campaign:
    table = table or cast.create_cast()
    road.play(table)
    church.play(table)
    square.play(table)
    shore.play(table)
    bridge.play(table)
    return table.gm.campaign
