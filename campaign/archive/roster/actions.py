"""Creates a roster's characters in bulk. A test checks that the rows match the usual actions'."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from campaign.archive.roster.reading import Recruit, Roster
from campaign.archive.transfer.export_state import batches
from campaign.ledger.append import Content, Encoded, Heading, draw_up, encoded_effects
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


@dataclass(frozen=True)
class Newcomer:
    """A character's unsaved rows."""

    character: Character
    revision: SheetRevision
    papers: list[tuple[Paper, Collection[UUID]]]  # with the images that each cites
    effects: Encoded | None  # of a player character's "joined" log entry


def prepare(gm: Member, roster: Roster) -> list[Newcomer]:
    """Builds the rows before the lock is taken, since on SQLite the lock blocks the whole site."""
    if roster.faults:
        raise ValueError("a roster with faults cannot be brought in")
    return [_newcomer(gm, roster, recruit) for recruit in roster.recruits]


def _newcomer(gm: Member, roster: Roster, recruit: Recruit) -> Newcomer:
    sheet = Sheet(system_key=gm.campaign.system_key, data=codec.encode(recruit.state))
    character = Character(
        campaign=gm.campaign,
        true_name=recruit.name,
        alias=recruit.alias,
        is_npc=recruit.is_npc,
        player=recruit.player,
        status=Character.Status.ACTIVE,
        sheet=sheet,
    )
    papers: list[tuple[Paper, Collection[UUID]]] = []
    for topic, body in recruit.papers.items():
        text = roster.rendered.get(body) or dossiers.rendered(body)
        fields = {"topic": topic, "version": 1, "body": body, "html": text.html}
        papers.append((Paper(character=character, author=gm, **fields), text.images))
    whole = {"of": "sheet", "id": character.uuid, "path": [], "after": sheet.data}
    effects = None if recruit.is_npc else encoded_effects(Content(changes=[whole]))
    revision = SheetRevision(sheet=sheet, version=sheet.version, data=sheet.data)
    return Newcomer(character, revision, papers, effects)


@transaction.atomic
def enlist(gm: Member, newcomers: Sequence[Newcomer]) -> None:
    """Creates all the characters, or none."""
    take_chair(gm)
    _require_seated(gm, [player for each in newcomers if (player := each.character.player)])
    joining = [each for each in newcomers if not each.character.is_npc]
    for batch in batches(joining):
        _create(batch)
        _log_joining(gm, batch)
        changes.handed_out([each.character for each in batch], gm)
    keys = (str(each.character.uuid) for each in joining)
    # Before the NPCs, since each step goes through every character on the board.
    if steps := [step for key in keys if (step := gm.campaign.system.engine.joining(key))]:
        board = Board(gm.campaign)
        for step in steps:
            board.enact(gm, step)
    for batch in batches(each for each in newcomers if each.character.is_npc):
        _create(batch)


def _require_seated(gm: Member, players: Sequence[Member]) -> None:
    """Checks the players again, since the file was read before the lock was taken."""
    seats = set(gm.campaign.members.filter(left_at=None).exclude(role=Role.SPECTATOR))
    for player in players:
        if player not in seats:
            raise Refused(_("%(name)s is not a player in this campaign.") % {"name": player})


def _create(newcomers: Sequence[Newcomer]) -> None:
    Sheet.objects.bulk_create(each.character.sheet for each in newcomers)
    SheetRevision.objects.bulk_create(each.revision for each in newcomers)
    Character.objects.bulk_create(each.character for each in newcomers)
    papers = [pair for each in newcomers for pair in each.papers]
    Paper.objects.bulk_create(paper for paper, _cited in papers)
    for paper, cited in papers:
        if cited:
            images.show_in_paper(paper, cited)


def _log_joining(gm: Member, newcomers: Sequence[Newcomer]) -> None:
    chain = Chain.objects.select_for_update().get(campaign=gm.campaign)
    entries, words, mentions = [], [], []
    for each in newcomers:
        actor = {"id": each.character.uuid, "name": Text(each.character.name)}
        heading = Heading(Type.ADJUST, "joined", gm, actor=actor)
        entry, said = draw_up(chain, heading, Content(), each.effects)
        entries.append(entry)
        words += said
        mentions.append(Mention(entry=entry, character=each.character))
    Entry.objects.bulk_create(entries)
    Words.objects.bulk_create(words)
    Mention.objects.bulk_create(mentions)
    chain.save()
