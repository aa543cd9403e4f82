"""The rule system's declaration form, and a player's answer to a question."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from campaign.play import turns
from campaign.play.actions import posting, resolving
from campaign.play.board import Board
from campaign.play.models import Intention, Question, State
from campaign.table.compiled import compiled
from campaign.table.models import Character, Member, Viewer
from campaign.table.refusal import Refused
from campaign.threads.models import Scene
from campaign.views.composer.form import prose_editor
from campaign.views.forms.audience_field import CircleField
from campaign.views.forms.common import sent, submit
from campaign.views.http import idempotency
from campaign.views.http.access import character_of, for_campaign, scene_of, writer
from rules.engine import Refusal
from rules.plug.declarations import DeclarationForm
from rules.plug.fields import ManyChips
from rules.typed import integer


class StoryForm(forms.Form):
    body = prose_editor(_("Your post (optional)"), rows=4)


@dataclass(frozen=True)
class Declaring:
    character: Character
    earlier: Intention | None
    form: DeclarationForm[Any] | None
    story: StoryForm
    awaited: bool = True


@compiled
def _earlier(member: Member, scene: Scene, character: Character) -> QuerySet[Intention]:
    waiting = Intention.objects.filter(
        campaign=member.campaign_id,
        post__scene=scene,
        post__author=member,
        character=character,
        state__in=[State.PENDING, State.SENT_BACK],
    )
    if not member.is_gm:
        waiting = waiting.filter(post__as_gm=False)
    return waiting.exclude(plan={}).select_related("post").reverse()[:1]


def declaring(
    viewer: Viewer, board: Board, scene: Scene, character: Character, data: QueryDict | None
) -> Declaring:
    """Builds the forms. If a declaration is still waiting, they edit it in its own post."""
    earlier = next(iter(_earlier(writer(viewer), scene, character)), None)
    table, system = board.as_known_to(character), viewer.campaign.system
    plan = system.declarations.still_to_do(earlier.plan, earlier.carried_out) if earlier else {}
    form = system.declarations.form(table, str(character.uuid), data, plan)
    story = StoryForm(
        data, initial={"body": earlier and earlier.post.body}, auto_id=f"id_{character.uuid}_%s"
    )
    if form:
        form.auto_id = story.auto_id
    if form and not earlier:
        story.fields["circle"] = CircleField(viewer, scene, widget=ManyChips)
    return Declaring(character, earlier, form, story)


@for_campaign("writers")
def declare(request: HttpRequest, viewer: Viewer, scene: UUID, character: UUID) -> HttpResponse:
    member, found, speaker = (
        writer(viewer),
        scene_of(viewer, scene),
        character_of(viewer, character),
    )
    if not speaker.played_by(member) or not speaker.approved or found.is_handout:
        raise Http404
    board = Board(viewer.campaign, found)
    page = declaring(viewer, board, found, speaker, sent(request))
    form, system = page.form, viewer.campaign.system
    if form is None:
        raise Refused(
            gettext("%(name)s has nothing to declare here now. Write a post instead.")
            % {"name": speaker}
        )

    def act(data: dict[str, Any]) -> str:
        if request.POST.get("replaces", "") != str(page.earlier.uuid if page.earlier else ""):
            raise Refused(
                gettext("Things have moved on since you loaded the page. Check, and send it again.")
            )
        try:
            objections = form.objections()
        except Refusal as refusal:
            objections = [refusal]
        if objections:
            raise Refused(" ".join(map(system.refusal, objections)))
        declaration = posting.Declaration(form.wording(), plan=form.plan())
        if page.earlier:
            post = page.earlier.post
            posting.revise(member, post, data["body"], declaration)
        else:
            post = posting.publish(
                member, found, data["body"], speaker, declaration, data["circle"]
            )
        for caution in form.cautions():
            messages.warning(request, caution)
        return post.place

    response = submit(request, page.story, act) if form.is_valid() else None
    context = {
        "viewer": viewer,
        "scene": found,
        "declaring": page,
        "turns": turns.turns(board, found, viewer=viewer),
    }
    return response or render(request, "composer/declare.html", context)


@for_campaign("writers")
@require_POST
def answer(request: HttpRequest, viewer: Viewer, question: UUID) -> HttpResponse:
    member = writer(viewer)
    questions = Question.objects.filter(
        resolution__post__scene__in=Scene.objects.visible_to(viewer)
    )
    found = get_object_or_404(
        questions if viewer.is_gm else questions.filter(character__in=viewer.plays), uuid=question
    )
    option = integer(request.POST.get("option", ""))
    if option is None:
        raise Refused(gettext("Choose one of the options."))
    location = found.resolution.post.scene.get_absolute_url() + "#table"
    return idempotency.then(request, lambda: resolving.answer(member, found, option), location)
