"""Brings a roster in. Rows go in bulk, and a test holds them to those that the actions write."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from campaign.archive.roster.reading import Recruit, Roster
from campaign.ledger.append import Content, Heading, draw_up
from campaign.ledger.models import Chain, Entry, Mention, Type, Words
from campaign.play.board import Board
from campaign.table.actions import changes
from campaign.table.actions.members import take_chair
from campaign.table.models import Character, Member, Role
from campaign.table.models.dossiers import Paper
from campaign.table.refusal import Refused
from campaign.threads.actions import dossiers, images
from rules import codec
from rules.engine import Text
from sheets.models import Sheet, SheetRevision

BATCH = 200


@transaction.atomic
def enlist(gm: Member, roster: Roster) -> None:
    """Creates every character of a roster that has no faults, or none."""
    if roster.faults:
        raise ValueError("a roster with faults cannot be brought in")
    take_chair(gm)
    campaign, recruits = gm.campaign, sorted(roster.recruits, key=lambda each: each.is_npc)
    players = [recruit.player for recruit in recruits if recruit.player]
    _require_seated(gm, players)
    steps = []
    for start in range(0, len(recruits), BATCH):
        batch = recruits[start : start + BATCH]
        cast = _create(gm, batch)
        joining = [character for character in cast if not character.is_npc]
        _log_joining(gm, joining)
        changes.handed_out(joining, gm)
        _write_papers(gm, roster, list(zip(batch, cast, strict=True)))
        steps += [step for each in joining if (step := campaign.system.joining(str(each.uuid)))]
    if steps:
        board = Board(campaign)
        for step in steps:
            board.enact(gm, step)


def _require_seated(gm: Member, players: Sequence[Member]) -> None:
    """The file was read before the lock was taken."""
    seats = set(gm.campaign.members.filter(left_at=None).exclude(role=Role.SPECTATOR))
    for player in players:
        if player not in seats:
            raise Refused(_("%(name)s is not a player in this campaign.") % {"name": player})


def _create(gm: Member, recruits: Sequence[Recruit]) -> list[Character]:
    sheets = Sheet.objects.bulk_create(
        Sheet(system_key=gm.campaign.system_key, data=codec.encode(recruit.state))
        for recruit in recruits
    )
    SheetRevision.objects.bulk_create(
        SheetRevision(sheet=sheet, version=sheet.version, data=sheet.data) for sheet in sheets
    )
    return Character.objects.bulk_create(
        Character(
            campaign=gm.campaign,
            true_name=recruit.name,
            alias=recruit.alias,
            is_npc=recruit.is_npc,
            player=recruit.player,
            status=Character.Status.ACTIVE,
            sheet=sheet,
        )
        for recruit, sheet in zip(recruits, sheets, strict=True)
    )


def _log_joining(gm: Member, cast: Sequence[Character]) -> None:
    chain = Chain.objects.select_for_update().get(campaign=gm.campaign)
    entries, words, mentions = [], [], []
    for character in cast:
        actor = {"id": character.uuid, "name": Text(character.name)}
        whole = {"of": "sheet", "id": character.uuid, "path": [], "after": character.sheet.data}
        heading = Heading(Type.ADJUST, "joined", gm, actor=actor)
        entry, said = draw_up(chain, heading, Content(changes=[whole]))
        entries.append(entry)
        words += said
        mentions.append(Mention(entry=entry, character=character))
    Entry.objects.bulk_create(entries)
    Words.objects.bulk_create(words)
    Mention.objects.bulk_create(mentions)
    chain.save()


def _write_papers(gm: Member, roster: Roster, pairs: Sequence[tuple[Recruit, Character]]) -> None:
    papers, cited = [], []
    for recruit, character in pairs:
        for topic, body in recruit.papers.items():
            text = roster.rendered.get(body) or dossiers.rendered(body)
            fields = {"topic": topic, "version": 1, "body": body, "html": text.html}
            papers.append(Paper(character=character, author=gm, **fields))
            cited.append(text.images)
    for paper, shown in zip(Paper.objects.bulk_create(papers), cited, strict=True):
        if shown:
            images.show_in_paper(paper, shown)
