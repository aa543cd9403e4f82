"""Loads, saves and clears a composer's draft during one request."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Self

from campaign.table.errors import ActionError
from campaign.threads.actions import drafts
from campaign.threads.models.drafts import Draft, DraftFields
from campaign.views.composer import autosave, old_drafts

CHOICES = ("mine", "theirs", "both", "discard")


class ComposerDraft:
    """`words` is this page's text. A stored draft with different text is its `rival`."""

    def __init__(
        self, place: drafts.PostDraftKey, words: DraftFields, page_version: drafts.DraftVersion
    ) -> None:
        self.place, self.words, self.page_version = place, words, page_version

    @classmethod
    def stored(cls, place: drafts.PostDraftKey) -> Self:
        draft = old_drafts.stored_draft(place)
        opened = cls(place, draft.words, drafts.DraftVersion(draft.version))
        opened.draft = draft
        return opened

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

    def save(self) -> None:
        """Saves text that was not posted, even over a draft that has been cleared."""
        with suppress(ActionError):  # the page keeps the text, marked as unsaved
            self.draft = drafts.save(self.place, self.words, self.page_version)
            if not (self.is_saved or self.rival):
                self.draft = drafts.save(
                    self.place, self.words, drafts.DraftVersion(self.draft.version)
                )
                drafts.keep_stored(self.place, self.page_version)
                self.draft = self.place.draft()
        if self.is_saved:
            self.page_version = replace(self.page_version, version=self.draft.version)

    def clear_posted(self) -> None:
        """Clears the draft. Call it in the transaction that posts the text."""
        drafts.clear_posted(self.place, self.words, self.page_version)

    def apply_choice(self, choice: str, shown: int) -> bool:
        """Applies one of `CHOICES`. False if the other draft is no longer at version `shown`."""
        if choice == "discard":
            drafts.clear(self.place, self.page_version)
            return True
        if choice != "theirs":
            words = drafts.merge(self.words, self.draft.words) if choice == "both" else self.words
            with suppress(ActionError):
                self.draft = drafts.save(self.place, words, drafts.DraftVersion(shown))
            if self.draft.words != words:
                return False
        drafts.keep_stored(self.place, self.page_version)
        return True
