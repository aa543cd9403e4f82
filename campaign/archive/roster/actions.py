from django.db import transaction

from campaign.archive.roster.reading import Roster
from campaign.play.actions import characters
from campaign.table.actions.members import take_chair
from campaign.table.models import Member
from campaign.threads.actions import dossiers


@transaction.atomic
def enlist(gm: Member, roster: Roster) -> None:
    """Creates every character of a roster that has no faults, or none."""
    if roster.faults:
        raise ValueError("a roster with faults cannot be brought in")
    take_chair(gm)
    # Player characters first: a system's step for joining play loads the whole cast each time.
    for recruit in sorted(roster.recruits, key=lambda recruit: recruit.is_npc):
        if recruit.is_npc:
            character = characters.create_npc(gm, recruit.name, recruit.state, recruit.alias)
        else:
            character = characters.pregenerate(gm, recruit.name, recruit.state, recruit.player)
        for topic, body in recruit.papers.items():
            dossiers.write(gm, character, topic, body)
