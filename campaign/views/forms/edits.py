"""Saves only what a form's sender changed.

A form carries the values that it was drawn with: the base. A save takes the lock, draws the form
again to learn what is stored now (theirs), and merges what was sent (mine) into that. The merged
values are then validated and acted on as if a fresh page had sent them.

The base holds only what the page showed, so it gives nothing away. It is not signed: by forging it
a sender gains no more than by reloading the page.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from campaign.table.actions.members import take_seat
from campaign.table.models import Member
from campaign.table.refusal import Refused
from campaign.views.forms.merge import Conflict, Drawn, Merge
from campaign.views.forms.values import forms_in, is_valid
from campaign.views.http import idempotency

T = TypeVar("T")


def locking(member: Member, *held: Model | None) -> Callable[[], None]:
    """An `Edit`'s lock for anything in a campaign. The action checks the member's role."""

    def lock() -> None:
        take_seat(member)
        for each in filter(None, held):
            try:
                each.refresh_from_db()
            except ObjectDoesNotExist:
                raise Refused(_("It has been removed since you opened the page.")) from None

    return lock


class Edit(Generic[T]):
    """A page's forms, for one request. `components/edit.html` goes inside their `<form>`.

    `draw` makes the forms from what is stored at that moment, unbound or bound to the data that it
    is given. `lock` takes the lock and rereads whatever `draw` holds on to. `exists` is for what
    can end and be begun again by the same form, such as an absence.
    """

    def __init__(
        self,
        request: HttpRequest,
        data: QueryDict | None,
        draw: Callable[[QueryDict | None], T],
        lock: Callable[[], object],
        exists: Callable[[], bool] = lambda: False,
    ) -> None:
        self.request, self.data = request, data
        self._draw, self._lock, self._exists = draw, lock, exists
        self.form = draw(data)
        self.conflicts: list[Conflict] = []
        self.lost: list[str] = []
        self.news: list[str] = []
        self.has_ended = self.merged_text = False
        self.changed: set[str] = set()

    @cached_property
    def drawn(self) -> Drawn:
        if self.data is not None:
            return Drawn.sent_in(self.data)
        return Drawn(Drawn.of(self.form).base, existed=self._exists())

    @property
    def is_halted(self) -> bool:
        return bool(self.conflicts or self.lost or self.news or self.has_ended)

    def merge(self, *, vouching: bool = False) -> None:
        """The caller holds the lock. One who is `vouching` must first see what others changed."""
        assert self.data is not None
        stored = self._draw(None)
        merge = Merge(self.data, self._draw(self.data), stored)
        self.drawn, exists = merge.drawn, self._exists()
        self.drawn.existed, self.has_ended = exists, merge.before.existed and not exists
        if self.has_ended:  # what was sent begins it anew, once the sender has been told
            self.drawn = Drawn(merge.stored)
            return
        self.form = self._draw(merge.data)
        self.conflicts, self.lost, self.changed = merge.conflicts, merge.lost, merge.changed
        self.news = merge.before.news(stored) if vouching else []
        self.merged_text = merge.merged_text

    def tell_of_merge(self) -> None:
        if self.merged_text:
            said = _(
                "Your text was merged with changes made elsewhere. Check that they read well "
                "together."
            )
            messages.warning(self.request, said)

    def save(self, action: Callable[[T], str], *, vouching: bool = False) -> HttpResponse | None:
        """Acts on the merged forms. Or returns None, and they hold the cause and the text."""
        if self.data is None:
            return None
        try:
            with transaction.atomic():
                self._lock()
                if earlier := idempotency.repeated(self.request):  # a twin that held the lock first
                    return earlier
                self.merge(vouching=vouching)
                if not self.is_halted and is_valid(self.form):
                    response = idempotency.act(self.request, lambda: action(self.form))
                    self.tell_of_merge()
                    return response
                transaction.set_rollback(True)
        except Refused as refusal:
            form = next(forms_in(self.form))
            form.add_error(None, str(refusal))
        return None
