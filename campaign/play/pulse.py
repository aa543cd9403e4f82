"""One quick query that tells whether a scene's latest pages may look different to a reader."""

from django.db import connection
from django.db.models import Subquery

from campaign.ledger.models import Chain
from campaign.table.models import Viewer
from campaign.threads.models import Post, Scene
from campaign.threads.models.marks import Flag

WATCHED = (
    "position",
    "audience",
    "edited_at",
    "removed_at",
    "intention__version",
    "intention__state",
    "resolution__finished_at",
    "scene__title",
    "scene__audience",
    "scene__closed_at",
)


class Pulse:
    """It reads only what the viewer may know, so hidden posts do not even make a poll slower.

    The log's length stands for every roll, wound and turn. Rarer changes, such as a new name or a
    character handed over, do not show here: trust a pulse for a few minutes at most.
    """

    def __init__(self, viewer: Viewer, scene: Scene, pages: tuple[int, int]) -> None:
        length = Chain.objects.filter(campaign=viewer.campaign).values("length")
        flags = Flag.objects.filter(member=viewer.member.pk if viewer.member else 0, scene=scene)
        posts = Post.objects.visible_to(viewer).filter(scene=scene, page__range=pages)
        rows = posts.order_by("page", "position").values_list(
            *WATCHED, Subquery(length), Subquery(flags.order_by("-pk").values("pk")[:1])
        )
        # Building the SQL takes many times longer than running it, so it is done once.
        self._query = rows.query.sql_with_params()
        self._first = self._take()

    def _take(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute(*self._query)
            return hash(tuple(cursor.fetchall()))

    def is_steady(self) -> bool:
        return self._take() == self._first
