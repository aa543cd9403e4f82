"""Imports a campaign: checks the whole archive, writes it hidden, then shows it all at once."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from campaign.archive.transfer import checking, container, log_rows
from campaign.archive.transfer.exporting import Progress
from campaign.archive.transfer.import_index import Census
from campaign.archive.transfer.import_state import Arrival, discard
from campaign.archive.transfer.parts import PARTS
from campaign.archive.transfer.redrawing import one_line
from campaign.ledger.models import Entry
from campaign.ledger.rekey import rekey
from campaign.pace.models import Pace
from campaign.play import old_declarations, old_questions
from campaign.play.models import Armoury, World
from campaign.table import old_spectators
from campaign.table.models import Campaign, Role, User
from campaign.table.refusal import Refused
from campaign.threads import old_authors, search
from campaign.threads.models import Post
from sheets.models import Sheet

# The shares of the work, for the progress bar.
CHECKING, WRITING, INDEXING = 0.25, 0.6, 0.15


@dataclass(frozen=True)
class Imported:
    campaign: Campaign
    altered: int  # texts that could not be rendered as they were


def _holders(chain: str) -> QuerySet[Campaign]:
    start = Entry.objects.filter(campaign=OuterRef("pk"), number=0, hash=chain)
    return Campaign.with_arriving.filter(Exists(start))


def _held() -> Refused:
    """Refuses a second copy: two logs that fork from one would let a GM keep the better dice."""
    return Refused(
        _(
            "This site already has this campaign, so nothing was imported. Only whoever runs "
            "the site can add a copy of it, with “candil import”."
        )
    )


def require_new(archive: container.Container) -> None:
    if _holders(archive.manifest.chain).filter(arriving_at=None).exists():
        raise _held()


@transaction.atomic
def _begin(census: Census) -> Arrival:
    """Creates the hidden campaign. Its UUID is new, so its files cannot clash with another's."""
    head, key = census.head, uuid4()
    campaign = Campaign.with_arriving.create(
        uuid=key,
        slug=f"arriving-{key}",
        name=one_line(head.name),
        description=head.description,
        system_key=head.system.key,
        house_rules=head.house_rules,
        open_dice=head.open_dice,
        created_at=head.created_at,
        arriving_at=timezone.now(),
    )
    arrival = Arrival(campaign, census)
    if stock := head.armoury:
        sheet = Sheet.objects.create(
            system_key=head.system.key, data=stock.data, version=stock.version
        )
        arrival.sheets[None] = Armoury.objects.create(campaign=campaign, sheet=sheet).sheet_id
    if head.world is not None:
        World.objects.create(campaign=campaign, data=head.world)
    if head.pace:
        Pace.objects.create(campaign=campaign, hours=head.pace.hours, enforced=head.pace.enforced)
    return arrival


def _show(arrival: Arrival, user: User) -> None:
    campaign, head = arrival.campaign, arrival.census.head
    campaign.arriving_at, campaign.is_public = None, head.is_public
    slug = slugify(head.slug)[:70].strip("-") or "campaign"
    try:
        with transaction.atomic():
            campaign.slug = slug
            campaign.save()
    except IntegrityError:
        campaign.slug = f"{slug[:60]}-{secrets.token_hex(4)}"
        campaign.save()
    gm = campaign.members.create(user=user, role=Role.GM)
    rekey(campaign, "copy" if campaign.is_copy else "import", gm)


def _finish(arrival: Arrival, user: User, *, may_copy: bool) -> None:
    """The caller owns the transaction."""
    # If two imports have the same log, the second waits here and then finds the first finished.
    holders = _holders(arrival.container.manifest.chain).order_by("pk")
    locked = list(holders.select_for_update(no_key=True))
    arrival.campaign.is_copy = any(each.arriving_at is None for each in locked)
    if arrival.campaign.is_copy and not may_copy:
        raise _held()
    with arrival.writing():
        _show(arrival, user)


def import_archive(
    path: Path,
    user: User,
    *,
    may_copy: bool = False,
    progress: Progress = lambda _: None,
    on_whole: Callable[[Imported], None] = lambda _: None,
) -> Imported:
    """`user` becomes a GM. `on_whole` runs in the transaction that shows the campaign."""

    def measure(start: float, share: float) -> None:
        read = 0

        def count(size: int) -> None:
            nonlocal read
            read += size
            progress(start + share * min(read / archive.size, 1))

        archive.on_read = count

    with container.opened(path) as archive:
        if not may_copy:
            require_new(archive)
        measure(0, CHECKING)
        arrival = _begin(checking.check(archive))
        try:
            measure(CHECKING, WRITING)
            for part in PARTS:
                part.write_file(arrival)
            log_rows.Writer(arrival).write()
            with arrival.writing():
                old_spectators.release_characters(apps, arrival.campaign)
            if archive.manifest.candil_archive == 1:
                with arrival.writing():
                    old_authors.complete(apps, arrival.campaign)
                    old_questions.complete(apps, arrival.campaign)
                    old_declarations.complete(apps, arrival.campaign)
            for done, keys in enumerate(arrival.post_batches):
                progress(CHECKING + WRITING + INDEXING * done / len(arrival.post_batches))
                with arrival.writing():
                    search.index_many(Post(pk=key) for key in keys)
            imported = Imported(arrival.campaign, arrival.altered)
            with transaction.atomic():
                _finish(arrival, user, may_copy=may_copy)
                on_whole(imported)
        except BaseException:
            discard(arrival.campaign)
            raise
    return imported
