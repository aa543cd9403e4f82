"""Completes the declarations that were stored with no record of what had been carried out.

A migration and the import of a version 1 archive share this, so it takes its models from `apps`.
"""

from typing import Any

from django.db.models import Exists, OuterRef


def complete(apps: Any, campaign: Any) -> None:
    _mark_carried_out(apps, campaign)
    for stage in apps.get_model("play", "Stage")._base_manager.filter(scene__campaign=campaign.pk):
        if cover := _cover_by_target(stage.data.get("encounter") or {}):
            stage.data["encounter"]["cover"] = cover
            stage.save(update_fields=["data"])


def _mark_carried_out(apps: Any, campaign: Any) -> None:
    """Marks a declaration as done if an entry on its unfinished post names its character.

    A halted d100 round loses nothing by that, since its orders are in the stage.
    """
    named = apps.get_model("ledger", "Mention")._base_manager.filter(
        entry__post=OuterRef("resolution__post"), character=OuterRef("character")
    )
    intentions = apps.get_model("play", "Intention")._base_manager.filter(campaign=campaign.pk)
    done = intentions.filter(Exists(named), state="resolving").values_list("pk", flat=True)
    intentions.filter(pk__in=list(done)).update(carried_out={"action": None, "move": None})


def _cover_by_target(encounter: dict[str, Any]) -> dict[str, int]:
    """A d100 order held its target's cover. This round's orders count over the last one's."""
    given = (turn.get("order") for turn in encounter.get("turns", {}).values())
    orders = (*encounter.get("habits", {}).values(), *filter(None, given))
    return {order["victim"]: order["cover"] for order in orders if order.get("cover")}
