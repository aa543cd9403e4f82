"""Low Water, the demo campaign.

The dice are real, so no two demos read alike. Whatever they show, the three player characters
end alive, armed and able to act: no harm dealt to one of them can be worse than moderate, and
none is harmed twice.
"""

from candil.demo import cast
from candil.demo.scenes import church, road, square


def play() -> None:
    table = cast.gather()
    road.play(table)
    church.play(table)
    square.play(table)
