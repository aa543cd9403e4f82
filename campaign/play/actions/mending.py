"""Mending entries and opening hidden ones. Both only ever add to the log."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from campaign.ledger.append import Content, Heading, append
from campaign.ledger.models import Entry, Mend, Opening, Type, Visibility
from campaign.play import agenda, asking_again, closing, declarations, snapshots
from campaign.play.board import Board
from campaign.play.mending import Case, Remedy
from campaign.play.models import PoolChange, Resolution
from campaign.table.actions.members import take_chair
from campaign.table.models import Campaign, Member
from campaign.table.refusal import Refused
from campaign.threads.actions import events
from campaign.threads.models import Audience
from rules import codec
from rules.engine import Text

HIDDEN = (Visibility.SEALED, Visibility.SECRET)


def length_of(campaign: Campaign) -> int:
    return Entry.objects.filter(campaign=campaign).latest("number").number + 1


def _require_unmoved(gm: Member, seen: int | None) -> None:
    if seen is not None and seen != length_of(gm.campaign):
        raise Refused(_("The log has grown since you looked. Read what this would do now."))


@transaction.atomic
def mend(
    gm: Member, entry: Entry, how: Callable[[Case], Remedy], reason: str, seen: int | None = None
) -> Entry:
    """Applies the mend that `how` works out. `seen` is the log's length at the GM's preview."""
    take_chair(gm)
    _require_unmoved(gm, seen)
    if not reason:
        raise Refused(_("Say why. The table will read it on the card."))
    entry.campaign = gm.campaign
    mend_plan = Case(entry)
    remedy = how(mend_plan)
    resolution = gm.campaign.resolutions.get(post=entry.post_id)
    before = mend_plan.board.table
    written = _record(gm, mend_plan, remedy, reason)
    Mend.objects.bulk_create(
        Mend(entry=each, by=written.number) for each in (entry, *remedy.undone)
    )
    _carry_on(gm, mend_plan, remedy, resolution, written)
    asking_again.ask_again(gm, mend_plan.lineage[-1], before)
    closing.close_questions(gm)
    events.record(events.Kind.MOVED, resolution.post.scene)
    return written


def _record(gm: Member, mend_plan: Case, remedy: Remedy, reason: str) -> Entry:
    board, entry, rerun = mend_plan.board, mend_plan.entry, remedy.rerun
    before, opened = board.table, hasattr(entry, "opening") or entry.visibility == Visibility.OPEN
    heading = Heading(remedy.type, remedy.type, gm)
    if rerun:
        heading = replace(board.heading(gm, rerun.step, rerun.plan), type=remedy.type)
    worlds = [asdict(table.world) if table.world else {} for table in (before, remedy.table)]
    pools = {
        k: [was, worlds[1][k]]
        for k, was in worlds[0].items()
        if type(was) is int and was != worlds[1][k]
    }
    mends: dict[str, object] = {
        "reason": Text(reason),
        "also": [each.number for each in remedy.undone],
    }
    if remedy.shortfall:
        mends["shortfall"] = {"points": remedy.shortfall, "charged": remedy.charge}
    changes = board.apply(remedy.table)
    for scene, stage in remedy.elsewhere.items():
        other = Board(gm.campaign, scene)
        changes += other.apply(replace(other.table, stage=stage))
        events.record(events.Kind.MOVED, scene)
    content, decided = (
        remedy.content,
        {k: v for k, v in codec.encode(remedy.decisions).items() if v},
    )
    written = append(
        replace(
            heading,
            post=entry.post,
            characters=[
                mention.character for mention in entry.mentions.select_related("character")
            ],
            refers=entry.number,
            inherited=Visibility.OPEN if opened else Visibility(entry.visibility),
            sealed=json.loads(entry.summary)["sealed"] and not opened,
        ),
        replace(
            content,
            summary={**content.summary, "pools": pools, "mends": mends},
            effects={**content.effects, **decided},
            changes=changes,
        ),
    )
    if pools:
        PoolChange.objects.create(entry=written)
    if rerun:
        snapshots.recipe(written, rerun.step, rerun.plan, rerun.before, rerun.result).save()
    return written


def _carry_on(
    gm: Member, mend_plan: Case, remedy: Remedy, resolution: Resolution, written: Entry
) -> None:
    """Drops what was waiting on the mended entry, and runs what follows from its replacement."""
    gone = set() if remedy.keeps else {each.number for each in (*mend_plan.lineage, *remedy.undone)}
    closing.close_mended(resolution, gone)
    secret = written.visibility == Visibility.SECRET
    items = [
        agenda.Item(task, secret, refers=written.number) for task in (*remedy.then, *remedy.due)
    ]
    items += [
        agenda.Item(task, secret, refers=mend_plan.lineage[-1].refers) for task in remedy.again
    ]
    if remedy.anew:
        items.insert(0, agenda.Item(remedy.anew, secret))
        declarations.pass_on(gm.campaign, gone, written.number + 1)
    declarations.reopen(remedy.reopened)
    waiting = agenda.load(resolution)
    rest = [item for item in waiting if item.refers not in gone]
    if waiting and waiting[0].refers in gone and not items:
        # It had halted a round. The GM goes on with that when they are ready.
        rest = [item for item in rest if not getattr(item.task, "stands_alone", False)]
    halted = waiting and waiting[0].refers not in gone  # and it stays so until the GM goes on
    resolution.agenda = [item.stored() for item in rest] if halted else []
    agenda.run(gm, resolution, mend_plan.board, items if halted else items + rest)
    asking_again.requeue(gm, resolution)


def _made_hidden(campaign: Campaign) -> QuerySet[Entry]:
    """Sealed and secret entries. A sealed one in a private post counts once the post is public."""
    revealed = Q(
        visibility=Visibility.PRIVATE,
        post__audience=Audience.EVERYONE,
        post__scene__audience=Audience.EVERYONE,
        summary__endswith='"sealed":true}',  # the last key, in the canonical order
    )
    return Entry.objects.filter(Q(visibility__in=HIDDEN) | revealed, campaign=campaign)


def still_hidden(campaign: Campaign, number: int | None = None) -> QuerySet[Entry]:
    """The entries that can be opened. With `number`, only that one and those linked by mends."""
    hidden = _made_hidden(campaign).filter(opening=None)
    if number is None:
        return hidden
    numbers, mends = {number}, hidden.filter(type__in=[Type.VOID, Type.CORRECT, Type.OVERRIDE])
    while linked := mends.filter(Q(number__in=numbers) ^ Q(refers__in=numbers)).values_list(
        "number", "refers"
    ):
        numbers |= {each for pair in linked for each in pair if each is not None}
    return hidden.filter(number__in=numbers)


@transaction.atomic
def open_rolls(gm: Member, number: int | None = None, seen: int | None = None) -> Entry:
    take_chair(gm)
    _require_unmoved(gm, seen)
    opened = dict(still_hidden(gm.campaign, number).order_by("number").values_list("number", "pk"))
    if not opened:
        raise Refused(_("There is nothing hidden there to open."))
    content = Content(summary={"opens": list(opened)})
    written = append(Heading(Type.OPEN, "open", gm, refers=number), content)
    Opening.objects.bulk_create(Opening(entry_id=pk, by=written.number) for pk in opened.values())
    return written
