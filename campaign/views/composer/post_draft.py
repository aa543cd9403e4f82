"""Loads, saves and clears a composer's draft during one request."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from django.http import HttpRequest, QueryDict

from campaign.table.errors import ActionError
from campaign.threads.actions import drafts
from campaign.threads.models.drafts import Draft, DraftFields
from campaign.views.composer import autosave, session_drafts

CHOICES = ("mine", "theirs", "both", "discard")


class ComposerDraft:
    """`words` is this page's text. A stored draft with different text is its `rival`."""

    def __init__(
        self, request: HttpRequest, place: drafts.PostDraftKey, data: QueryDict | None
    ) -> None:
        self.request, self.place = request, place
        self.words: DraftFields
        if data is not None:
            self.words, self.page_version = (
                session_drafts.read_fields(data),
                session_drafts.read_version(data),
            )
        elif held := session_drafts.load(request, place.member):
            self.words, self.page_version = held
            self.save(force=True)
        else:
            self.words, self.page_version = (
                self.draft.words,
                drafts.DraftVersion(self.draft.version),
            )

    @cached_property
    def draft(self) -> Draft:
        return self.place.draft()

    @property
    def is_saved(self) -> bool:
        return bool(self.draft.words == self.words)

    @property
    def rival(self) -> DraftFields | None:
        return self.draft.words if self.draft.has_text and not self.is_saved else None

    @property
    def rival_text(self) -> str:
        return self.draft.text if self.rival else ""

    @property
    def address(self) -> str:
        return autosave.autosave_url(self.place)

    @property
    def heard(self) -> str:
        return json.dumps(dict(self.draft.heard))

    @property
    def is_outdated(self) -> bool:
        """Whether the post has been edited since this draft of an edit was saved."""
        edited = self.place.post and self.place.post.edited_at
        return bool(edited and self.draft.words and edited > self.draft.saved_at)

    def save(self, *, force: bool = False) -> None:
        """Saves the draft. `force` overwrites a cleared one: use it only for unposted text."""
        with suppress(ActionError):  # the page keeps the text, marked as unsaved
            self.draft = drafts.save(self.place, self.words, self.page_version)
            if force and not (self.is_saved or self.rival):
                self.draft = drafts.save(
                    self.place, self.words, drafts.DraftVersion(self.draft.version)
                )
                drafts.keep_stored(self.place, self.page_version)
                self.draft = self.place.draft()
        if self.is_saved:
            self.page_version = replace(self.page_version, version=self.draft.version)
            session_drafts.forget(self.request, self.request.path)

    def clear_posted(self) -> None:
        """Clears the draft. Call it in the transaction that posts the text."""
        drafts.clear_posted(self.place, self.words, self.page_version)
        session_drafts.forget(self.request, self.request.path)

    def apply_choice(self, choice: str) -> bool:
        """Applies one of `CHOICES`. False if the other draft has changed since it was shown."""
        shown = session_drafts.read_version(self.request.POST, "rival").version
        if choice == "discard":
            drafts.clear(self.place, self.page_version)
            session_drafts.forget(self.request, self.request.path)
            return True
        if choice != "theirs":
            words = drafts.merge(self.words, self.draft.words) if choice == "both" else self.words
            with suppress(ActionError):
                self.draft = drafts.save(self.place, words, drafts.DraftVersion(shown))
            if self.draft.words != words:
                return False
        drafts.keep_stored(self.place, self.page_version)
        session_drafts.forget(self.request, self.request.path)
        return True
