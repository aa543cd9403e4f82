"""All of a user's drafts, so that one which can no longer be posted can still be copied."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from campaign.table.models import Campaign, Member, User, Viewer
from campaign.table.refusal import Refused
from campaign.threads.actions import drafts
from campaign.threads.models import Post, Scene
from campaign.threads.models.drafts import Draft
from campaign.views.composer import autosave, text_drafts
from campaign.views.http import idempotency
from campaign.views.http.access import signed_in
from campaign.views.scenes.sidebar import may_write


@dataclass(frozen=True)
class Listed:
    draft: Draft
    place: str  # as much of its location as the user may still see
    obstacle: str = ""
    address: str = ""

    @property
    def key(self) -> str:
        """Identifies the draft and its version, so that no text is discarded unseen.

        It is hashed, since a primary key would reveal how many drafts others have begun.
        """
        return salted_hmac("draft", f"{self.draft.pk} {self.draft.version}").hexdigest()


def _of_a_post(draft: Draft, member: Member, scene: Scene) -> Listed:
    if member.user_id is None:
        return Listed(draft, _("A campaign that you were in"), _("You are no longer a member."))
    viewer, post = Viewer.of(member), draft.post
    if not Scene.objects.visible_to(viewer).contains(scene):
        return Listed(draft, str(member.campaign), _("You are no longer in this scene."))
    obstacle = ""
    if not viewer.can_post:
        obstacle = _("Spectators can read but not write.")
    elif post is None:
        obstacle = "" if may_write(viewer, scene) else _("This scene takes no more posts.")
    elif not (post.editable_by(viewer) and Post.objects.visible_to(viewer).contains(post)):
        obstacle = _("This post has been removed, or is not yours to edit.")
    address = f"{autosave.page_of(drafts.Place(member, scene, post))}#composer"
    return Listed(draft, f"{member.campaign} · {scene}", obstacle, address)


def _of_a_text(draft: Draft, user: User) -> Listed:
    obstacle = ""
    if draft.field.startswith(text_drafts.SPARE) or not text_drafts.route_of(draft.page):
        obstacle = _(
            "This could not be kept where you typed it: you had another draft there, or could no "
            "longer write there. Copy it from here."
        )
    elif draft.campaign and not Campaign.objects.readable_by(user).contains(draft.campaign):
        obstacle = _("You are no longer a member.")
    return Listed(draft, draft.label or _("Unsent text"), obstacle, f"{draft.page}#{draft.field}")


def _listed(user: User) -> Iterator[Listed]:
    own = Draft.objects.written_by(user).exclude(words={}).order_by("-saved_at")
    related = ("campaign", "member__campaign", "scene__campaign", "post__character")
    for draft in own.select_related(*related):
        if draft.has_text and draft.member and draft.scene:
            yield _of_a_post(draft, draft.member, draft.scene)
        elif draft.has_text:
            yield _of_a_text(draft, user)


@signed_in
def listing(request: HttpRequest, user: User) -> HttpResponse:
    listed = list(_listed(user))

    def discard() -> None:
        chosen = next((each for each in listed if each.key == request.POST.get("do")), None)
        if chosen is None or not drafts.discard(chosen.draft):
            raise Refused(_("That draft has changed since you loaded it. Read it again."))
        messages.success(request, _("The draft is discarded."))

    if request.method == "POST":
        return idempotency.then(request, discard, request.path)
    context = {"drafts": sorted(listed, key=lambda each: not each.obstacle)}
    return render(request, "composer/drafts.html", context)
