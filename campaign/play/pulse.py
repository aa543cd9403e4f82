"""Two quick queries that tell whether a scene's latest pages may look different to a reader."""

from django.db import connection
from django.db.models import Subquery

from campaign.ledger.models import Chain
from campaign.table.models import Viewer
from campaign.threads.models import Passage, Post, Scene
from campaign.threads.models.marks import Flag

OF_POSTS = (
    "position",
    "audience",
    "edited_at",
    "revealed_at",
    "removed_at",
    "intention__version",
    "intention__state",
    "resolution__finished_at",
    "scene__title",
    "scene__audience",
    "scene__closed_at",
)
OF_PASSAGES = ("pk", "edited_at", "revealed_at")


class Pulse:
    """It reads only what the viewer may know, so a hidden post or passage does not disturb it.

    The log's length stands for every roll, wound and turn. Rarer changes, such as a new name, a
    pass or a deadline, do not show here: trust a pulse for a few minutes at most.
    """

    def __init__(self, viewer: Viewer, scene: Scene, pages: tuple[int, int]) -> None:
        length = Chain.objects.filter(campaign=viewer.campaign).values("length")
        flags = Flag.objects.filter(member=viewer.member.pk if viewer.member else 0, scene=scene)
        last_flag = flags.order_by("-pk").values("pk")[:1]
        posts = Post.objects.visible_to(viewer).filter(scene=scene, page__range=pages)
        passages = Passage.objects.visible_to(viewer).filter(post__in=posts)
        watched = (
            posts.order_by("page", "position").values_list(
                *OF_POSTS, Subquery(length), Subquery(last_flag)
            ),
            passages.order_by("pk").values_list(*OF_PASSAGES),
        )
        # Building the SQL takes many times longer than running it, so it is done once.
        self._queries = [rows.query.sql_with_params() for rows in watched]
        self._first = self._take()

    def _take(self) -> int:
        rows = []
        with connection.cursor() as cursor:
            for query in self._queries:
                cursor.execute(*query)
                rows += cursor.fetchall()
        return hash(tuple(rows))

    def is_steady(self) -> bool:
        return self._take() == self._first
