"""All of a user's drafts, so that one which can no longer be posted can still be copied."""

import json
from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from campaign.table.models import User, Viewer
from campaign.table.refusal import Refused
from campaign.threads.actions import drafts
from campaign.threads.models import Post, Scene
from campaign.threads.models.drafts import Draft
from campaign.views import autosave, once
from campaign.views.gates import signed_in
from campaign.views.scene_table import may_write


@dataclass(frozen=True)
class Listed:
    draft: Draft
    place: str  # as much of it as they may still know
    obstacle: str = ""

    @property
    def address(self) -> str:
        draft = self.draft
        return autosave.page_of(drafts.Place(draft.member, draft.scene, draft.post))

    @property
    def key(self) -> str:
        """With its version, so that no words are discarded unseen."""
        draft = self.draft
        return f"{draft.member.uuid} {(draft.post or draft.scene).uuid} {draft.version}"


def _own(user: User) -> QuerySet[Draft]:
    theirs = Draft.objects.filter(Q(member__user=user) | Q(member__former_user=user))
    related = ("member__campaign", "scene__campaign", "post__character")
    return theirs.select_related(*related).order_by("-saved_at")


def _listed(draft: Draft) -> Listed:
    member, scene, post = draft.member, draft.scene, draft.post
    if member.user_id is None:
        return Listed(draft, _("A campaign that you were in"), _("You are no longer a member."))
    viewer = Viewer.of(member)
    if not Scene.objects.visible_to(viewer).contains(scene):
        return Listed(draft, str(member.campaign), _("You are no longer in this scene."))
    obstacle = ""
    if not viewer.can_post:
        obstacle = _("Spectators can read but not write.")
    elif post is None:
        obstacle = "" if may_write(viewer, scene) else _("This scene takes no more posts.")
    elif not (post.editable_by(viewer) and Post.objects.visible_to(viewer).contains(post)):
        obstacle = _("This post has been removed, or is not yours to edit.")
    return Listed(draft, f"{member.campaign} · {scene}", obstacle)


@signed_in
def listing(request: HttpRequest, user: User) -> HttpResponse:
    rows = list(_own(user))
    listed = [_listed(draft) for draft in rows if draft.has_text]

    def discard() -> None:
        chosen = next((each for each in listed if each.key == request.POST.get("do")), None)
        if chosen is None or not drafts.discard(chosen.draft):
            raise Refused(_("That draft has changed since you loaded it. Read it again."))
        messages.success(request, _("The draft is discarded."))

    if request.method == "POST":
        return once.then(request, discard, request.path)
    seats = user.memberships.all() | user.former_seats.all()
    context = {
        "drafts": sorted(listed, key=lambda each: not each.obstacle),
        "seats": " ".join(str(seat.uuid) for seat in seats.order_by("pk")),
        "heard": json.dumps({editor: turn for draft in rows for editor, turn in draft.heard}),
    }
    return render(request, "home/drafts.html", context)
