"""The rule system's declaration form, and a player's answer to a question."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from campaign.pace.waits import turns_in
from campaign.play.actions import posting, resolving
from campaign.play.board import Board
from campaign.play.models import Intention, Question, State
from campaign.table.errors import ActionError
from campaign.table.models import Character, Member, Viewer
from campaign.threads import reveal_marks
from campaign.threads.models import Audience, Post, Recipients, Scene
from campaign.views.composer.form import REVEALED_HELP, prose_editor
from campaign.views.forms import merge
from campaign.views.forms.audience_field import AudienceField
from campaign.views.forms.common import post_data, submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http import idempotency
from campaign.views.http.access import (
    for_campaign,
    get_character_or_404,
    get_scene_or_404,
    require_writer,
)
from rules.engine import Refusal
from rules.plug.declarations import DeclarationForm
from rules.plug.fields import ManyChips
from rules.text_input import integer


class StoryForm(forms.Form):
    body = prose_editor(_("Your post (optional)"), rows=4)


Forms = tuple[DeclarationForm[Any], StoryForm]


@dataclass(frozen=True)
class DeclarationForms:
    character: Character
    earlier: Intention | None  # the declaration that the form changes
    form: DeclarationForm[Any] | None
    story: StoryForm
    awaited: bool = True

    @property
    def drawn(self) -> merge.BaseValues:
        """For the scene's page, which only draws the forms. See `edits`."""
        return merge.BaseValues.of((self.form, self.story))


def _waiting_declaration(
    viewer: Viewer, board: Board, scene: Scene, character: Character
) -> Intention | None:
    """Declaring again changes the declaration that waits for the same turn, in its own post."""
    declared = viewer.campaign.intentions.filter(
        post__scene=scene,
        post__author=require_writer(viewer),
        character=character,
        state__in=[State.PENDING, State.SENT_BACK],
    )
    if not viewer.is_gm:
        declared = declared.filter(post__as_gm=False)
    waiting = list(declared.exclude(plan={}).select_related("post").reverse())
    rules = viewer.campaign.system.declarations
    assert rules
    form = rules.form(board.table, str(character.uuid), None, {}) if waiting else None
    for each in waiting:
        if each.state == State.SENT_BACK or (form and form.is_for_same_turn(each.plan)):
            return each
    return None


def _build_forms(
    viewer: Viewer,
    board: Board,
    scene: Scene,
    character: Character,
    earlier: Intention | None,
    data: QueryDict | None,
) -> DeclarationForms:
    """Builds the forms. With `earlier`, they edit that declaration in its own post."""
    table, rules = board.as_known_to(character), viewer.campaign.system.declarations
    assert rules
    plan = rules.still_to_do(earlier.plan, earlier.carried_out) if earlier else {}
    form = rules.form(table, str(character.uuid), data, plan)
    body = reveal_marks.add_marks(earlier.post) if earlier else ""
    story = StoryForm(data, initial={"body": body}, auto_id=f"id_{character.uuid}_%s")
    if earlier and body != earlier.post.body:
        story.fields["body"].help_text = REVEALED_HELP
    if form:
        form.auto_id = story.auto_id
    if form and not earlier:
        story.fields["circle"] = AudienceField(viewer, scene, widget=ManyChips)
    return DeclarationForms(character, earlier, form, story)


def declaration_forms(
    viewer: Viewer, board: Board, scene: Scene, character: Character
) -> DeclarationForms:
    earlier = _waiting_declaration(viewer, board, scene, character)
    return _build_forms(viewer, board, scene, character, earlier, None)


def _readers(post: Post) -> list[str]:
    return AudienceField.keys(Recipients(Audience(post.audience), tuple(post.recipients.all())))


def _checked_against(
    member: Member, data: QueryDict, earlier: Intention | None
) -> tuple[QueryDict, Intention | None, str]:
    """What was sent, the declaration that it changes, and why it is refused, if it is.

    The page may be from before that declaration. Its words keep the readers they were written for.
    """
    replaces = data.get("replaces", "")
    if replaces == str(earlier.uuid if earlier else ""):
        return data, earlier, ""
    data = data.copy()
    data.pop(merge.FIELD, None)
    with suppress(ValidationError):
        for each in Intention.objects.filter(uuid=replaces, post__author=member):
            data.setlist("circle", _readers(each.post))
    if earlier is None:
        cause = gettext(
            "The scene has changed since you loaded the page. Check your action, then send it "
            "again."
        )
    elif set(data.getlist("circle")) != set(_readers(earlier.post)):
        cause = gettext(
            "You have declared since you loaded the page, in a post with other readers. "
            "Withdraw that declaration in the scene, then send this one again."
        )
    else:
        return data, earlier, ""
    return data, None, cause


@for_campaign("writers")
def declare(request: HttpRequest, viewer: Viewer, scene: UUID, character: UUID) -> HttpResponse:
    member, found, speaker = (
        require_writer(viewer),
        get_scene_or_404(viewer, scene),
        get_character_or_404(viewer, character),
    )
    may_declare = speaker.played_by(member) and speaker.approved and not found.is_handout
    if not (may_declare and viewer.campaign.system.declarations):
        raise Http404
    board = Board(viewer.campaign, found)
    data, earlier, refusal = (
        post_data(request),
        _waiting_declaration(viewer, board, found, speaker),
        "",
    )
    if data is not None:
        data, earlier, refusal = _checked_against(member, data, earlier)

    def draw(data: QueryDict | None) -> Forms:
        page = _build_forms(viewer, board, found, speaker, earlier, data)
        if page.form is None:
            raise ActionError(
                gettext("%(name)s has nothing to declare here now. Write a post instead.")
                % {"name": speaker}
            )
        return page.form, page.story

    def act(parts: Forms) -> str:
        form, words = parts[0], parts[1].cleaned_data
        if refusal:
            raise ActionError(refusal)
        declaration = _declaration(viewer, form)
        if earlier:
            post = earlier.post
            posting.revise(member, post, words["body"], declaration)
        else:
            post = posting.publish(
                member, found, words["body"], speaker, declaration, words["circle"]
            )
        for caution in form.cautions():
            messages.warning(request, caution)
        return post.place

    edit = Edit(request, data, draw, locking(member, earlier, earlier and earlier.post))
    form, story = edit.form
    # Checked as it was sent, or a choice that is no longer on offer would be merged away.
    if form.is_valid() and (
        response := edit.save(act)
        if earlier
        else submit(request, story, lambda _words: act(edit.form))
    ):
        return response
    context = {
        "viewer": viewer,
        "scene": found,
        "declaring": DeclarationForms(speaker, earlier, *edit.form),
        "edit": edit,
        "turns": turns_in(viewer, found, board),
    }
    return render(request, "composer/declare.html", context)


def _declaration(viewer: Viewer, form: DeclarationForm[Any]) -> posting.Declaration:
    try:
        objections = form.objections()
    except Refusal as refusal:
        objections = [refusal]
    if objections:
        raise ActionError(" ".join(map(viewer.campaign.system.wording.refusal, objections)))
    return posting.Declaration(form.wording(), plan=form.plan())


@for_campaign("writers")
@require_POST
def answer(request: HttpRequest, viewer: Viewer, question: UUID) -> HttpResponse:
    member = require_writer(viewer)
    questions = Question.objects.filter(
        resolution__post__scene__in=Scene.objects.visible_to(viewer)
    )
    found = get_object_or_404(
        questions if viewer.is_gm else questions.filter(character__in=viewer.plays), uuid=question
    )
    option = integer(request.POST.get("option", ""))
    if option is None:
        raise ActionError(gettext("Choose one of the options."))
    location = found.resolution.post.scene.get_absolute_url() + "#table"
    return idempotency.run_once_and_go(
        request, lambda: resolving.answer(member, found, option), location
    )
