"""Prepares posts and characters for templates, as one viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaign.play import question_notes, standing_orders
from campaign.play.actions import posting
from campaign.play.board import Board
from campaign.play.cards import EntryCard, cards_by_post
from campaign.play.models import Intention, Remark, Resolution
from campaign.play.sheet_display import with_scene_effects
from campaign.table.models import Character, Viewer
from campaign.threads import history, markup, passage_slots, post_text
from campaign.threads.models import Audience, Post, Scene
from campaign.views.posts import loading
from rules.plug.display import Figure, VisibleSheet
from sheets.display import gm_sheet, player_sheet
from sheets.models import WoundDescription


@dataclass(frozen=True)
class ShownIntention:
    intention: Intention
    skill: str
    remarks: list[Remark]
    is_own: bool
    replaced: bool  # whether a private declaration replaced these standing orders
    answer: Post | None = None  # the resolution's post, if the viewer can see it
    resolved_html: str | None = None  # the post as the GM resolved it, if edited since


@dataclass(frozen=True)
class ShownPost:
    post: Post
    cards: list[EntryCard]
    declared: ShownIntention | None
    resolution: Resolution | None
    can_edit: bool
    can_remove: bool
    can_restore: bool
    can_take: bool
    told: post_text.PostText
    circle: str  # the audience's label, if narrower than the scene's
    answers: list[Intention]
    can_quote: bool
    can_reveal: bool
    has_history: bool
    questions: list[question_notes.Note]

    @property
    def html(self) -> str:
        return self.told.html

    @property
    def story_html(self) -> str:
        return markup.story_only(self.html)

    @property
    def unfinished(self) -> bool:
        return self.resolution is not None and self.resolution.finished_at is None


@dataclass(frozen=True)
class ShownCharacter:
    character: Character
    face: VisibleSheet | None
    figures: list[Figure]
    name: str = ""  # its name on the board, which tells namesakes apart


def shown_character(
    character: Character,
    viewer: Viewer,
    described: Iterable[WoundDescription] | None = None,
    board: Board | None = None,
) -> ShownCharacter:
    """`board` is that of the scene in which the sheet is shown."""
    name = str(board.table[str(character.uuid)].name) if board else ""
    if not viewer.reads_sheet_of(character):
        return ShownCharacter(character, None, [], name)
    if viewer.is_gm:
        sheet = gm_sheet(viewer.campaign.system, character.sheet, described)
        face, figures = sheet.face, sheet.figures
    else:
        face, figures = player_sheet(viewer.campaign.system, character.sheet, described), []
    return ShownCharacter(
        character, with_scene_effects(face, character, viewer, board), figures, name
    )


def shown_intention(
    intention: Intention, viewer: Viewer, remarks: Iterable[Remark] | None = None
) -> ShownIntention:
    skill = ""
    if intention.skill and intention.character:
        system = viewer.campaign.system
        sheet = system.engine.load_sheet(intention.character.sheet.data)
        skill = dict(system.forms.skills(sheet)).get(intention.skill, "")
    remarks = intention.remarks.all() if remarks is None else remarks
    remarks = [r for r in remarks if r.kind != Remark.Kind.EARLIER_WORDING]
    is_own = posting.controls_intention(viewer.member, intention)
    replaced = standing_orders.seen_replaced(intention, viewer)
    return ShownIntention(intention, skill, remarks, is_own, replaced)


def audience_label(post: Post, viewer: Viewer, named: Iterable[Character] | None = None) -> str:
    """The label for a post's audience.

    A post made only of passages names no reader to a player, who must not learn of the others. Each
    passage has its own label.
    """
    if post.audience == Audience.EVERYONE:
        return _("Revealed to everyone") if post.revealed_at else ""
    if post.is_bare and not viewer.is_gm:
        return _("Private post")
    named = post.recipients.all() if named is None else named
    names = [each.name for each in named] if post.audience != Audience.GMS else []
    return passage_slots.ShownPassage("", names, bool(post.revealed_at)).label


def shown_posts(posts: QuerySet[Post], viewer: Viewer) -> list[ShownPost]:
    """The posts come from `Post.objects.visible_to`, for the same viewer."""
    return _present_posts(list(posts.select_related("resolution")), viewer)


def _on_pages(viewer: Viewer, scene: Scene, pages: list[int]) -> list[Post]:
    # Not a range, which PostgreSQL would plan anew each time, not knowing how narrow it is.
    posts = Post.objects.visible_in(scene, viewer).filter(page__in=pages)
    return list(posts.select_related("resolution").order_by("page", "position"))


def shown_pages(viewer: Viewer, scene: Scene, pages: list[int]) -> list[ShownPost]:
    """The caller has checked that the viewer can see the scene."""
    posts = _on_pages(viewer, scene, pages)
    for post in posts:
        post.scene = scene
    return _present_posts(posts, viewer)


def _present_posts(posts: list[Post], viewer: Viewer) -> list[ShownPost]:
    rows, cards = loading.load(posts, viewer), cards_by_post(posts, viewer)
    declared = [post.intention for post in posts if hasattr(post, "intention")]
    resolved = history.earlier_versions(
        {each.post: each.post_version for each in declared if each.post_version is not None}, viewer
    )
    told = post_text.texts_for(posts, viewer)
    notes = question_notes.by_resolution(
        [post.resolution.pk for post in posts if hasattr(post, "resolution")], viewer
    )
    return [
        _present_post(
            post, viewer, rows, cards[post.pk], told[post.pk], resolved.get(post.pk), notes
        )
        for post in posts
    ]


def _remarks(post: Post, viewer: Viewer, rows: loading.Rows) -> list[Remark]:
    """Hides others' remarks from someone who sees a private post only because they wrote it."""
    remarks = rows.remarks[post.pk]
    if not remarks or viewer.is_gm or post.audience == Audience.EVERYONE:
        return remarks
    named = {post.character_id, *(each.pk for each in rows.recipients[post.pk])}
    if named & set(viewer.plays) or posting.controls_intention(viewer.member, post.intention):
        return remarks
    return [r for r in remarks if r.author_id == post.author_id and r.kind != Remark.Kind.QUESTION]


def _present_post(
    post: Post,
    viewer: Viewer,
    rows: loading.Rows,
    cards: list[EntryCard],
    told: post_text.PostText,
    resolved: history.Version | None,
    notes: dict[int, list[question_notes.Note]],
) -> ShownPost:
    post.scene.campaign = viewer.campaign
    intention: Intention | None = getattr(post, "intention", None)
    resolution: Resolution | None = getattr(post, "resolution", None)
    settled = resolution is None or resolution.finished_at is not None
    remarks = _remarks(post, viewer, rows)
    declared = shown_intention(intention, viewer, remarks) if intention else None
    if declared and declared.intention.resolution_id:
        declared = replace(
            declared,
            answer=rows.answer.get(post.pk),
            resolved_html=resolved.html if resolved else None,
        )
    reworded = any(remark.kind == Remark.Kind.EARLIER_WORDING for remark in remarks)
    scene = post.scene
    writable = viewer.can_post and not scene.is_handout and (viewer.is_gm or not scene.closed_at)
    readable = post.body or intention or not all(card.secret for card in cards)
    audiences = {each.audience for each in told.passages} | ({post.audience} if readable else set())
    return ShownPost(
        post,
        cards,
        declared,
        resolution,
        can_edit=settled and post.editable_by(viewer),
        can_remove=settled and post.removable_by(viewer),
        can_restore=post.restorable_by(viewer),
        can_take=viewer.is_gm and posting.can_be_taken(post, intention),
        told=told,
        circle=audience_label(post, viewer, rows.recipients[post.pk]),
        answers=rows.answers[post.pk],
        can_quote=writable and settled and bool(told.html.strip()),
        can_reveal=viewer.is_gm and not post.removed_at and bool(audiences - {Audience.EVERYONE}),
        has_history=post.history_open_to(viewer)
        and bool(told.edited or reworded or post.removed_at),
        questions=notes[resolution.pk] if resolution else [],
    )
