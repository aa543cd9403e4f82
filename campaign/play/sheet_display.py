"""Adjusts a displayed sheet for the scenes in which its wounds have no effect."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from campaign.play.board import Board
from campaign.play.models import Stage
from campaign.table.models import Character, Viewer
from campaign.threads.models import Scene
from rules import codec
from rules.plug.display import VisibleSheet
from rules.plug.system import System


def ignoring_wounds(system: System[Any], stage: Any) -> set[str]:
    """The characters whose wounds have no effect in the scene with that stage."""
    return set(system.wounds.ignored_in(stage)) if system.wounds else set()


def _ignored_in(character: Character, viewer: Viewer, unsaved: Mapping[int, Any]) -> list[str]:
    """The titles of the reader's open scenes in which the character's wounds have no effect."""
    system, scenes = viewer.campaign.system, Scene.objects.visible_to(viewer).filter(closed_at=None)
    stages = Stage.objects.filter(scene__in=scenes).order_by("scene")
    return [
        title
        for scene, title, data in stages.values_list("scene", "scene__title", "data")
        if str(character.uuid)
        in ignoring_wounds(
            system, unsaved.get(scene) or codec.decode(data, system.engine.stage_type)
        )
    ]


def with_scene_effects(
    face: VisibleSheet,
    character: Character,
    viewer: Viewer,
    board: Board | None = None,
    unsaved: Mapping[int, Any] | None = None,
) -> VisibleSheet:
    """The sheet as it applies in the board's scene, or with no board in any open scene.

    `unsaved` holds stages, by their scene's key, to read in place of the stored ones.
    """
    if not face.wound_conditions:
        return face
    if board is None:
        note = _("Ignoring injuries in “%(scene)s”")
        notes = [note % {"scene": title} for title in _ignored_in(character, viewer, unsaved or {})]
    else:
        ignored = str(character.uuid) in ignoring_wounds(viewer.campaign.system, board.table.stage)
        notes = [_("Ignoring injuries in this scene")] * ignored
    if not notes:
        return face
    conditions = (each for each in face.conditions if each not in face.wound_conditions)
    return replace(
        face,
        conditions=(*conditions, *notes),
        wounds=tuple(replace(line, effects="") for line in face.wounds),
    )
