"""The composer during one request: its form, its draft, and what is shown beside them."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict

from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads import quoting
from campaign.threads.actions import drafts
from campaign.threads.models import Audience, Post, Scene
from campaign.views.composer import lookups, session_drafts
from campaign.views.composer.form import ComposerForm
from campaign.views.composer.post_draft import ComposerDraft
from campaign.views.forms import merge
from campaign.views.forms.common import submit
from campaign.views.forms.edits import Edit, locking
from campaign.views.http.access import require_writer
from campaign.views.posts.images import upload_sent
from campaign.views.posts.presenters import ShownPost


class Composer:
    """For a new post in the scene, or an edit of `post`. On a POST it holds what was sent."""

    def __init__(
        self, request: HttpRequest, viewer: Viewer, scene: Scene, post: Post | None = None
    ) -> None:
        self.request, self.viewer = request, viewer
        self.key = drafts.PostDraftKey(require_writer(viewer), scene, post)
        self.image_fault = ""
        self.preview: dict[str, str] = {}
        self.missed: list[ShownPost] = []
        self.data = data = self._with_image() if request.method == "POST" else None

        def build(data: QueryDict | None) -> ComposerForm:
            return ComposerForm(viewer, scene, data, post)

        self.edit = Edit(request, data, build, locking(self.key.member, post)) if post else None
        self.form = self.edit.form if self.edit else build(data)
        if data is not None:
            sent = session_drafts.read_fields(data), session_drafts.read_version(data)
            self.draft = ComposerDraft(self.key, *sent)
        elif not viewer.is_view_as:
            self._resume_draft()

    def _with_image(self) -> QueryDict:
        """The POST data, with any attached image appended to the text."""
        data = self.request.POST.copy()
        if "image" in self.request.FILES:
            try:
                markup = upload_sent(self.request, self.key.member)
            except ActionError as refusal:
                self.image_fault = str(refusal)
            else:
                data["body"] = f"{data.get('body', '').rstrip()}\n\n{markup}".lstrip()
        return data

    def _resume_draft(self) -> None:
        if held := session_drafts.load(self.request, self.key.member):
            self.draft = ComposerDraft(self.key, *held)
            self._save_draft()
        else:
            self.draft = ComposerDraft.stored(self.key)
        if edit := self.edit:
            # Merge a draft against the post as it was when the draft began.
            begun = merge.FIELD in self.draft.words or self.draft.is_outdated
            edit.drawn = merge.BaseValues.from_data(self.draft.words) if begun else edit.drawn
        self.form.resume(self.draft.words)

    def _forget_session_draft(self) -> None:
        session_drafts.forget(self.request, self.request.path)

    def _save_draft(self) -> None:
        self.draft.save()
        if self.draft.is_saved:
            self._forget_session_draft()

    def choose_draft(self, choice: str) -> bool:
        """False if the other draft has changed since it was shown."""
        shown = session_drafts.read_version(self.request.POST, "rival").version
        if applied := self.draft.apply_choice(choice, shown):
            self._forget_session_draft()
        return applied

    def submit(self, action: Callable[[dict[str, Any]], str]) -> HttpResponse | None:
        """Runs the action and clears the draft. On failure returns None; `form` has the errors."""

        def act(data: dict[str, Any]) -> str:
            location = action(data)
            self.draft.clear_posted()
            self._forget_session_draft()
            return location

        if self.edit is None:
            return submit(self.request, self.form, act)
        response = self.edit.save(lambda merged: act(merged.cleaned_data))
        self.form = self.edit.form
        return response

    def keep_unposted(self) -> None:
        """Saves what was sent as a draft. If its recipients have all gone, it stays private."""
        self._save_draft()
        if self.data and self.data.getlist("to") and not self.form.recipients:
            self.form.is_valid()  # first, so that its error explains the changed ticks
            self.data["to"] = Audience.GMS.value

    def context(self) -> dict[str, Any]:
        """For `composer/_composer.html`."""
        return {
            "viewer": self.viewer,
            "address": self.request.path,
            "form": self.form,
            "edit": self.edit,
            "composer_draft": None if self.viewer.is_view_as else self.draft,
            "image_fault": self.image_fault,
            "preview": self.preview,
            "missed": self.missed,
            "quoted": quoting.warning(self.request.GET.get("quoted", "")),
            "speaker_sheet": lookups.speaker_sheet(self.form.sheet_character, self.viewer),
        }
