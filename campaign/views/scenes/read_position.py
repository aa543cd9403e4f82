"""Loads and advances a reader's position in a scene."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest

from campaign.pace.actions import channels
from campaign.table import disk
from campaign.table.models import Member, Viewer
from campaign.threads import unread
from campaign.threads.actions import marks
from campaign.threads.models import Post, Scene
from campaign.threads.models.marks import Flag
from campaign.threads.unread import PostPosition


def is_reading(request: HttpRequest, viewer: Viewer) -> bool:
    """Whether the member will really see the response: not a prefetch, HEAD or “View as”."""
    fetched_ahead = "prefetch" in request.headers.get("Sec-Purpose", "")
    return not (viewer.is_view_as or fetched_ahead or request.method == "HEAD")


def _scenes(viewer: Viewer, key: UUID) -> list[Scene]:
    scenes = Scene.objects.visible_to(viewer).filter(uuid=key).select_related("chapter")
    if viewer.member is None:
        return list(scenes)
    return list(
        scenes.annotate(
            mark=unread.mark_of(viewer.member, OuterRef("pk")),
            flagged=Exists(Flag.objects.filter(member=viewer.member, scene=OuterRef("pk"))),
        )
    )


class ReadPosition:
    """Loads the scene too, so that a page with nothing new costs no extra query.

    Create it before loading the posts, so that a flag raised in between is not cleared.
    """

    def __init__(self, viewer: Viewer, scene: UUID) -> None:
        self.viewer = viewer
        found = _scenes(viewer, scene)
        if not found:
            raise Http404
        [self.scene] = found
        self.scene.campaign = viewer.campaign
        self.mark: int | None = getattr(self.scene, "mark", None)
        flagged = getattr(self.scene, "flagged", False)
        self.flags: list[Flag] = []
        if flagged:
            self.flags += unread.flags_for(viewer).filter(scene=self.scene).select_related("post")
        self.flagged = {flag.post_id for flag in self.flags}

    @property
    def revealed(self) -> set[int | None]:
        """The primary keys of newly revealed posts, and None if the scene itself was revealed."""
        return {flag.post_id for flag in self.flags if flag.reason == Flag.Reason.REVEALED}

    def first_new(self, posts: Sequence[PostPosition]) -> PostPosition | None:
        member, flagged = self.viewer.member, self.flagged
        if member is None:
            return None
        new = (p for p in posts if p.pk in flagged or unread.is_past_mark(p, member, self.mark))
        return next(new, None)

    def skipped(self, posts: Sequence[PostPosition]) -> Post | None:
        """The first unread post, if it is on an earlier page than these."""
        return self._unread_before(posts, self.flags)

    def missed_own(self, posts: Sequence[PostPosition]) -> bool:
        """Whether the member first sees their own post only now, after others have followed it."""
        member = self.viewer.member
        own = [p for p in posts if member and p.author_id == member.pk]
        unseen = own and own[-1] != posts[-1] and own[-1].position > (self.mark or 0)
        return bool(unseen) and self._unread_before(posts, []) is None

    def _unread_before(
        self, posts: Sequence[Post | PostPosition], flags: list[Flag]
    ) -> Post | None:
        if not (posts and self.viewer.member) or posts[0].page == 1:
            return None
        if not flags and (self.mark or 0) >= posts[0].position - 1:
            return None
        post = unread.first_from_mark(self.viewer, self.scene, self.mark, flags)
        if post is None or post.page >= posts[0].page:
            return None
        post.scene = self.scene
        return post

    def _in_order(self, member: Member, posts: Sequence[Post | PostPosition]) -> bool:
        """Whether no unread post precedes these. False for a newcomer who opens an old page."""
        if self._unread_before(posts, [flag for flag in self.flags if flag.post_id is None]):
            return False
        begun = self.mark is not None or posts[0].page == 1
        is_history = posts[-1].created_at < member.joined_at
        return begun or not is_history or posts[-1].page == self.scene.last_page

    @disk.unless_full()
    def mark_read(self, posts: Sequence[Post | PostPosition]) -> None:
        """Marks the posts read, never skipping an unread one. Call it only if `is_reading`."""
        member = self.viewer.member
        if member is None:
            return
        seen = {None, *(post.pk for post in posts)}
        if posts and posts[-1].position > (self.mark or 0):
            if self._in_order(member, posts):
                marks.advance(member, self.scene.pk, posts[-1].position)
            else:
                seen.remove(None)
                channels.mark_read_about(member, [post.pk for post in posts])
        marks.clear([flag for flag in self.flags if flag.post_id in seen])
