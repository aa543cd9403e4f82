"""Continues a restored or imported chain with a new secret."""

from typing import Literal

from django.db import transaction

from campaign.ledger import entropy
from campaign.ledger.append import EntryContent, EntrySpec, append
from campaign.ledger.models import Chain, Entry, Type
from campaign.table.models import Campaign, Member

# A copy is an import of a chain that the site already holds.
Cause = Literal["restore", "import", "copy"]


@transaction.atomic
def rekey(campaign: Campaign, cause: Cause, by: Member | None = None) -> Entry:
    """Appends a `rekey` after the campaign's last entry, creating its `Chain` if it has none.

    The secret that the last entry committed to is never used. An archive does not hold it, and a
    backup's may have been published by a roll made since, which would reveal the next dice.
    """
    campaign.lock()
    last = Entry.objects.filter(campaign=campaign).latest("number")
    end = {"length": last.number + 1, "head": last.hash, "next_secret": entropy.new_secret().hex()}
    Chain.objects.update_or_create(campaign=campaign, defaults=end)
    # The operator is not a member, so their entry's `by` is null.
    by = by or Member(campaign=campaign, uuid=None)  # type: ignore[misc]
    return append(EntrySpec(Type.REKEY, "rekey", by), EntryContent(summary={"cause": cause}))
