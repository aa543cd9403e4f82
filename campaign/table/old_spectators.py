"""Takes characters from spectators, who in old data can hold drafts and retired ones.

A migration and the importer both call this, so it takes its models from `apps`.
"""

from typing import Any


def release_characters(apps: Any, campaign: Any) -> None:
    """As `seats.set_role` does: each goes back to its owner if they become a player again."""
    characters = apps.get_model("table", "Character")._base_manager.filter(campaign=campaign.pk)
    characters.filter(stand_in__role="spectator").update(stand_in=None)
    held = characters.filter(player__role="spectator")
    for character in held.select_related("player"):
        character.player.left_behind.add(character)
    held.filter(status="submitted").update(status="draft")
    held.update(player=None, stand_in=None)
