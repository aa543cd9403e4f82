"""Loads, saves and clears a composer's draft during one request."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from django.http import HttpRequest, QueryDict

from campaign.table.refusal import Refused
from campaign.threads.actions import drafts
from campaign.threads.models.drafts import Draft, Words
from campaign.views.composer import autosave, session_drafts

CHOICES = ("mine", "theirs", "both", "discard")


class Drafting:
    """`words` is this page's text. A stored draft with different text is its `rival`."""

    def __init__(self, request: HttpRequest, place: drafts.Place, data: QueryDict | None) -> None:
        self.request, self.place = request, place
        self.words: Words
        if data is not None:
            self.words, self.hand = session_drafts.words_in(data), session_drafts.hand_in(data)
        elif held := session_drafts.held(request, place.member):
            self.words, self.hand = held
            self.keep(insisting=True)
        else:
            self.words, self.hand = self.draft.words, drafts.Hand(self.draft.version)

    @cached_property
    def draft(self) -> Draft:
        return self.place.draft()

    @property
    def is_saved(self) -> bool:
        return bool(self.draft.words == self.words)

    @property
    def rival(self) -> Words | None:
        return self.draft.words if self.draft.has_text and not self.is_saved else None

    @property
    def rival_text(self) -> str:
        return self.draft.text if self.rival else ""

    @property
    def address(self) -> str:
        return autosave.address(self.place)

    @property
    def heard(self) -> str:
        return json.dumps(dict(self.draft.heard))

    @property
    def is_outdated(self) -> bool:
        """Whether the post has been edited since this draft of an edit was saved."""
        edited = self.place.post and self.place.post.edited_at
        return bool(edited and self.draft.words and edited > self.draft.saved_at)

    def keep(self, *, insisting: bool = False) -> None:
        """Saves the draft. `insisting` overwrites a cleared one: use it only for unposted text."""
        with suppress(Refused):  # the page keeps the text, marked as unsaved
            self.draft = drafts.save(self.place, self.words, self.hand)
            if insisting and not (self.is_saved or self.rival):
                self.draft = drafts.save(self.place, self.words, drafts.Hand(self.draft.version))
                drafts.give_way(self.place, self.hand)
                self.draft = self.place.draft()
        if self.is_saved:
            self.hand = replace(self.hand, version=self.draft.version)
            session_drafts.release(self.request, self.request.path)

    def spend(self) -> None:
        """Clears the draft. Call it in the transaction that posts the text."""
        drafts.spend(self.place, self.words, self.hand)
        session_drafts.release(self.request, self.request.path)

    def settle(self, choice: str) -> bool:
        """Applies one of `CHOICES`. False if the other draft has changed since it was shown."""
        shown = session_drafts.hand_in(self.request.POST, "rival").version
        if choice == "discard":
            drafts.clear(self.place, self.hand)
            session_drafts.release(self.request, self.request.path)
            return True
        if choice != "theirs":
            words = drafts.merged(self.words, self.draft.words) if choice == "both" else self.words
            with suppress(Refused):
                self.draft = drafts.save(self.place, words, drafts.Hand(shown))
            if self.draft.words != words:
                return False
        drafts.give_way(self.place, self.hand)
        session_drafts.release(self.request, self.request.path)
        return True
