"""Low Water, the demo campaign for d100.

The dice are real, so no two demos read alike. Whatever they show, the player characters end
alive and armed: no harm dealt to one of them can be worse than moderate, and none is harmed twice.
The square is played before the encounters, so that its plain intentions head the queue.
"""

from candil.demo import cast
from candil.demo.past import days_ago
from candil.demo.scenes import bridge, church, road, shore, square


def play() -> cast.Cast:
    """The scenes that stay open are played within the time to answer, so nobody is late in them."""
    with days_ago(27, 26):
        table = cast.create_cast()
    with days_ago(26, 13):
        road.play(table)
    with days_ago(13, 2):
        church.play(table)
    with days_ago(1.9, 1.2):
        square.play(table)
    with days_ago(1.2, 0.3):
        shore.play(table)
        bridge.play(table)
    return table
