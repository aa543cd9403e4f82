"""A campaign's table of contents, limited to what one reader can see."""

from dataclasses import dataclass, field
from typing import Self

from django.db.models import Prefetch

from campaign.table.models import Character, Viewer
from campaign.threads.models import Chapter, Scene


@dataclass
class Contents:
    loose: list[Scene] = field(default_factory=list)
    chapters: dict[Chapter, list[Scene]] = field(default_factory=dict)
    handouts: list[Scene] = field(default_factory=list)
    notes: list[Scene] = field(default_factory=list)

    @classmethod
    def of(cls, viewer: Viewer) -> Self:
        """Leaves out chapters with no visible scene, except for a GM."""
        contents = cls()
        if viewer.is_gm:
            contents.chapters = {c: [] for c in viewer.campaign.chapters.order_by("rank", "pk")}
        group = Prefetch("recipients", Character.objects.order_by("true_name", "pk"))
        scenes = Scene.objects.visible_to(viewer).select_related("chapter").prefetch_related(group)
        for scene in scenes.in_order():
            scene.campaign = viewer.campaign
            contents._list_for(scene).append(scene)
        return contents

    def _list_for(self, scene: Scene) -> list[Scene]:
        if scene.is_handout:
            return self.notes if scene.is_note else self.handouts
        return self.chapters.setdefault(scene.chapter, []) if scene.chapter else self.loose

    @property
    def played(self) -> list[Scene]:
        return [*self.loose, *(scene for own in self.chapters.values() for scene in own)]

    @property
    def everything(self) -> list[Scene]:
        return [*self.played, *self.handouts, *self.notes]
