"""The context around a scene's posts: the side panel, the encounter and open questions."""

from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, Q

from campaign.ledger.models import Entry
from campaign.pace.cast import present
from campaign.pace.waits import waits_in
from campaign.play import standing_orders, turns
from campaign.play.board import Board
from campaign.play.cards import cards_of
from campaign.play.models import Intention, State
from campaign.table.models import Viewer
from campaign.threads.models import Post, Scene
from campaign.views.composer.declarations import declaration_forms
from campaign.views.posts.presenters import shown_character
from sheets.models import WoundDescription


def may_write(viewer: Viewer, scene: Scene) -> bool:
    return viewer.can_post and not scene.is_handout and (viewer.is_gm or not scene.closed_at)


def sidebar_context(viewer: Viewer, scene: Scene, *, latest: bool = True) -> dict[str, Any]:
    """Only the `latest` page shows who is awaited, and the reader's questions and forms."""
    board = Board(viewer.campaign, scene)
    tracked = turns.turns(board, scene, viewer=viewer)
    context = _panel(viewer, scene, board) | {
        "turns": tracked,
        "stage_notes": viewer.campaign.system.wording.stage_notes(board.table),
    }
    if latest:
        context["awaited"] = waits_in(viewer, scene, board)
        context |= _questions_and_forms(viewer, scene, board, tracked)
    return context


def _open_intentions(viewer: Viewer, scene: Scene) -> list[Intention]:
    return list(
        Intention.objects.filter(
            ~standing_orders.replaced() if viewer.is_gm else Q(),
            Exists(Post.objects.visible_in(scene, viewer).filter(pk=OuterRef("post"))),
            campaign=viewer.campaign,
            state__in=[State.PENDING, State.SENT_BACK, State.RESOLVING],
        ).select_related("character", "post__author__user")
    )


def _descriptions(sheets: list[int]) -> list[WoundDescription]:
    return list(WoundDescription.objects.filter(sheet__in=sheets))


def _panel(viewer: Viewer, scene: Scene, board: Board) -> dict[str, Any]:
    here = (board.characters[key] for key in present(board, scene, viewer))
    loaded = [character for character in here if not character.is_npc]
    described = _descriptions([character.sheet_id for character in loaded])
    seat = viewer.member.pk if viewer.member else -1
    return {
        "cast": [
            shown_character(
                c, viewer, [each for each in described if each.sheet_id == c.sheet_id], board
            )
            for c in sorted(loaded, key=lambda c: c.player_id != seat)
        ],
        "has_character": any(
            board.characters[a.id].played_by(viewer.member) for a in board.table.in_play
        ),
        "waiting": _open_intentions(viewer, scene),
    }


def _questions_and_forms(
    viewer: Viewer, scene: Scene, board: Board, tracked: turns.Turns | None
) -> dict[str, Any]:
    """The questions and declaration forms that wait for this reader."""
    if viewer.member is None or not viewer.can_post:
        return {}
    awaited = {standing.actor for standing, waits in tracked.lines if waits} if tracked else set()
    own = {key: c for key, c in board.characters.items() if c.played_by(viewer.member)}
    pages = (
        replace(declaration_forms(viewer, board, scene, c), awaited=key in awaited)
        for key, c in own.items()
        if viewer.campaign.system.declarations and may_write(viewer, scene)
    )
    unfinished = None
    if tracked and viewer.is_gm:
        unfinished = viewer.campaign.resolutions.filter(post__scene=scene, finished_at=None).first()
    questions = turns.questions_for(viewer.member, board, scene)
    return {
        "questions": [
            (q, cards_of(Entry.objects.visible_to(viewer).filter(number=q.refers or 0), viewer))
            for q in questions
        ],
        "declarations": [page for page in pages if page.form],
        "unfinished": unfinished,
    }
