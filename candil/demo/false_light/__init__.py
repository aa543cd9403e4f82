"""The False Light, the demo campaign for 2d20.

Whatever the dice show, nobody is defeated: no character is harmed twice, and no hit here can
empty a Stress track, so none gives more than one injury. Every purchase may be paid with Threat,
and no player counts on more Fortune than they start with.
"""

from campaign.table.models import Campaign
from candil.demo.false_light import crew, lighthouse, station


def play(beside: Campaign) -> None:
    """Plays the campaign with the members of `beside`, each in the same role."""
    table = crew.create_crew(beside)
    lighthouse.play(table)
    station.play(table)
