"""The state of the GM's desk, and what each of its buttons does."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.ledger.models import Entry
from campaign.play import question_notes, turns
from campaign.play.actions import resolving
from campaign.play.board import Board
from campaign.play.cards import EntryCard, cards_of
from campaign.play.declarations import OpenDeclarations
from campaign.play.models import Intention, Resolution, State
from campaign.table.actions.members import lock_as_gm
from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads import composition
from campaign.threads.models import Scene
from campaign.views.characters.sheet_editor import wound_field
from campaign.views.composer.form import prose_editor
from campaign.views.desk.audience_form import AudienceForm
from campaign.views.desk.roll_form import ROLL_BUTTONS, RollPanel
from campaign.views.forms.common import post_data
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import require_writer
from rules.plug.fields import ProseField, labelled_errors
from rules.text_input import integer


class NarrationForm(forms.Form):
    use_required_attribute = False

    narration = prose_editor(_("Narration"), rows=6)
    question = ProseField(label=_("Your question"), max_length=5000, required=False)


@dataclass
class Desk:
    request: HttpRequest
    viewer: Viewer
    scene: Scene
    intention: Intention | None = None
    resolution: Resolution | None = None

    @cached_property
    def board(self) -> Board:
        return Board(self.viewer.campaign, self.scene)

    @cached_property
    def intentions(self) -> list[Intention]:
        if self.resolution:
            return list(self.resolution.intentions.all())
        return [self.intention] if self.intention else []

    @cached_property
    def outstanding(self) -> OpenDeclarations:
        ticked = {token.partition(":")[0] for token in self.request.POST.getlist("answering")}
        outstanding = OpenDeclarations(self.board, self.resolution)
        outstanding.opened = [
            each
            for each in outstanding.unfinished
            if each == self.intention or (str(each.uuid) in ticked and each.open)
        ]
        return outstanding

    @cached_property
    def others(self) -> list[Intention]:
        """The scene's other intentions that are in the queue."""
        unfinished = self.outstanding.unfinished
        return [
            each for each in unfinished if each.state == State.PENDING and each != self.intention
        ]

    @cached_property
    def unrolled(self) -> Intention | None:
        """The first of this post's intentions that has not been carried out."""
        return next((each for each in self.outstanding if each in self.intentions), None)

    @cached_property
    def left_over(self) -> list[tuple[Intention, bool]]:
        """What finishing would send back to the queue, and whether it is ticked to be closed."""
        ticked = self.request.POST.getlist("close")
        return [(each, str(each.uuid) in ticked) for each in self.outstanding.left_over()]

    @property
    def rolling(self) -> bool:
        """Whether the GM has more to roll before writing the narration."""
        in_panel = self.request.method == "POST" and self.request.POST.get("do") not in (
            "finish",
            "preview",
            "send_back",
        )
        return not self.cards or in_panel or bool(self.unrolled) or self.panel.under_way

    @cached_property
    def cards(self) -> list[EntryCard]:
        if self.resolution is None:
            return []
        entries = Entry.objects.visible_to(self.viewer).filter(post=self.resolution.post_id)
        return cards_of(entries.order_by("number"), self.viewer)

    @cached_property
    def panel(self) -> RollPanel:
        cue = self.unrolled or next(iter(self.intentions), None)
        data = self.request.POST if self.request.method == "POST" else QueryDict()
        return RollPanel(self.viewer, self.outstanding, cue, data)

    @cached_property
    def wounds(self) -> dict[str, Any]:
        return {
            f"wound-{h.victim}-{h.wound.key}": h for card in self.cards for h in card.card.wounded
        }

    @cached_property
    def edit(self) -> Edit[NarrationForm]:
        """The text form. It is merged at once, since both the page and `act` need the result."""
        gm, data = require_writer(self.viewer), post_data(self.request)
        kept = self.resolution and self.resolution.narrations.filter(gm=gm).first()

        def build_form(data: QueryDict | None) -> NarrationForm:
            form = NarrationForm(data, initial={"narration": kept.text if kept else ""})
            for name, hurt in self.wounds.items():
                label = f"{hurt.name} · {hurt.wound.label}"
                form.fields[name] = wound_field(label, hurt.wound.description)
            return form

        edit = Edit(self.request, data, build_form, locking(gm))
        if data is not None and not (self.resolution and self.resolution.finished_at):
            edit.merge()
        return edit

    @property
    def writing(self) -> NarrationForm:
        return self.edit.form

    def preview(self) -> dict[str, str] | None:
        if self.request.POST.get("do") != "preview":
            return None
        if not self.writing.is_valid():
            return {"fault": " ".join(labelled_errors(self.writing))}
        try:
            return {
                "html": composition.preview(self.viewer, self.writing.cleaned_data["narration"])
            }
        except ActionError as refusal:
            return {"fault": str(refusal)}

    @cached_property
    def audience(self) -> AudienceForm:
        return AudienceForm(self.viewer, self.scene, self.intentions, self.resolution, self.request)

    def resolution_target(self) -> resolving.ResolutionTarget:
        """The intentions and versions that the GM's page loaded, which may now be stale."""
        data, versions = self.request.POST, {}
        for token in data.getlist("answering"):
            key, _colon, version = token.partition(":")
            try:
                versions[UUID(key)] = int(version)
            except ValueError:
                raise ActionError(gettext("The form was damaged. Try again.")) from None
        if self.intention and not self.intention.rolled:
            versions.setdefault(self.intention.uuid, -1)
        # A page loaded before the first roll sends no version, so it counts as stale.
        loaded = integer(data.get("version", "")) or 0
        circle = self.audience.chosen()
        return resolving.ResolutionTarget(self.scene, versions, self.resolution, loaded, circle)

    def act(self) -> str:
        gm, resolution_target, data = (
            require_writer(self.viewer),
            self.resolution_target(),
            self.request.POST,
        )
        lock_as_gm(gm)  # before the texts are merged
        if self.edit.is_blocked:
            resolving.require_current(gm, resolution_target)  # the page will show the new version
            raise ActionError(gettext("Nothing was saved or rolled, and your text is kept."))
        if not self.writing.is_valid():
            raise ActionError(" ".join(labelled_errors(self.writing)))
        words = self.writing.cleaned_data
        wounds = {
            (hurt.victim, hurt.wound.key): words[name]
            for name, hurt in self.wounds.items()
            if name in self.edit.changed
        }
        if data.get("do") == "send_back":
            return self.send_back(resolution_target, words["question"])
        self.audience.require_private_for(
            [i for i in self.others if i.uuid in resolution_target.intentions]
        )
        if data.get("do") == "finish":
            close = [each for each, ticked in self.left_over if ticked]
            kept = [each.who for each, ticked in self.left_over if not ticked]
            post = resolving.finish(gm, resolution_target, words["narration"], wounds, close).post
            if kept:
                waits = gettext("Back in the queue, not yet carried out: %(names)s.")
                messages.info(self.request, waits % {"names": ", ".join(kept)})
            if not (self.intentions or resolution_target.intentions):
                return post.place
            messages.success(
                self.request, gettext("Posted in “%(scene)s”.") % {"scene": self.scene}
            )
            return reverse("queue")
        if self.resolution and (data.get("do") == "later" or "answer" in data):
            resolving.save_narration(gm, self.resolution, words["narration"], wounds)
            return (
                self.close_question(self.resolution)
                if "answer" in data
                else f"{reverse('queue')}?after={self.resolution.uuid}"
            )
        if data.get("do") not in ROLL_BUTTONS:
            resolution = resolving.choose(
                gm, resolution_target, integer(data.get("option", "")) or 0
            )
        else:
            if not self.panel.form.can_be_secret:
                self.audience.require_whole_scene()
            gathered = {each.uuid: each.version for each in self.panel.answered}
            resolution_target = replace(
                resolution_target, intentions=gathered | dict(resolution_target.intentions)
            )
            resolution = resolving.roll(gm, resolution_target, **self.panel.order())
        if self.resolution or words["narration"]:
            resolving.save_narration(gm, resolution, words["narration"], wounds)
        return resolution.get_absolute_url()

    def close_question(self, resolution: Resolution) -> str:
        key, _colon, option = self.request.POST["answer"].partition(":")
        question = next((q for q in resolution.questions.all() if str(q.uuid) == key), None)
        if question is None or (place := integer(option)) is None:
            raise ActionError(gettext("That choice is no longer open."))
        resolving.answer(require_writer(self.viewer), question, place)
        return resolution.get_absolute_url()

    def send_back(self, resolution_target: resolving.ResolutionTarget, question: str) -> str:
        if self.intention is None or self.resolution:
            raise ActionError(gettext("Once rolled for, an intention cannot be sent back."))
        if not question:
            raise ActionError(gettext("Write the question that goes back with it."))
        version = resolution_target.intentions[self.intention.uuid]
        resolving.send_back(require_writer(self.viewer), self.intention, version, question)
        messages.success(
            self.request, gettext("Sent back to %(name)s.") % {"name": self.intention.who}
        )
        return reverse("queue")

    def reloaded(self) -> "Desk":
        intention = self.intention and Intention.objects.get(pk=self.intention.pk)
        held = intention.resolution if intention else self.resolution
        resolution = held and Resolution.objects.get(pk=held.pk)
        return Desk(self.request, self.viewer, self.scene, intention, resolution)

    def choice(self) -> turns.Prompt | None:
        return turns.gm_prompt(self.resolution, self.board.for_gm()) if self.resolution else None

    def notes(self) -> list[question_notes.Note]:
        if self.resolution is None:
            return []
        return question_notes.by_resolution([self.resolution.pk], self.viewer)[self.resolution.pk]

    @cached_property
    def held(self) -> list[turns.Prompt]:
        return turns.holding_prompts(self.resolution, self.board) if self.resolution else []
