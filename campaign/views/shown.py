"""Posts and characters made ready for templates, for one viewer."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from campaign.ledger.models import Entry
from campaign.play.actions import posting
from campaign.play.cards import EntryCard, cards_of
from campaign.play.models import Intention, Remark, Resolution
from campaign.table.models import Character, Viewer
from campaign.threads.models import Post
from rules.plug.display import Figure, SheetFace
from sheets.faces import gm_sheet, player_sheet


@dataclass(frozen=True)
class ShownIntention:
    intention: Intention
    skill: str
    remarks: list[Remark]
    is_own: bool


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

    @property
    def unfinished(self) -> bool:
        return self.resolution is not None and self.resolution.finished_at is None


@dataclass(frozen=True)
class ShownCharacter:
    character: Character
    face: SheetFace | None
    figures: list[Figure]


def shown_character(character: Character, viewer: Viewer) -> ShownCharacter:
    if viewer.is_gm:
        sheet = gm_sheet(character.sheet)
        return ShownCharacter(character, sheet.face, sheet.figures)
    face = player_sheet(character.sheet) if viewer.reads_sheet_of(character) else None
    return ShownCharacter(character, face, [])


def shown_intention(intention: Intention, viewer: Viewer) -> ShownIntention:
    skill = ""
    if intention.skill and intention.character:
        sheet = intention.character.sheet
        skill = dict(sheet.system.skills(sheet.state)).get(intention.skill, "")
    remarks = [r for r in intention.remarks.all() if r.kind != Remark.Kind.EARLIER_WORDING]
    return ShownIntention(intention, skill, remarks, posting.speaks_for(viewer.member, intention))


def shown_posts(posts: QuerySet[Post], viewer: Viewer) -> list[ShownPost]:
    """The posts come from `Post.objects.visible_to`, for the same viewer."""
    loaded = list(
        posts.select_related(
            "scene",
            "author__user",
            "character",
            "resolution",
            "intention__character__sheet",
            "intention__target",
            "intention__resolution__post",
        ).prefetch_related(
            "intention__remarks",
            "resolution__intentions__post",
            "resolution__intentions__character",
        )
    )
    cards = defaultdict(list)
    entries = Entry.objects.told_to(viewer).filter(post__in=loaded).order_by("number")
    for card in cards_of(entries, viewer):
        cards[card.source.post_id].append(card)
    return [_shown(post, cards[post.pk], viewer) for post in loaded]


def _shown(post: Post, cards: list[EntryCard], viewer: Viewer) -> ShownPost:
    post.scene.campaign = viewer.campaign
    intention: Intention | None = getattr(post, "intention", None)
    resolution: Resolution | None = getattr(post, "resolution", None)
    settled = resolution is None or resolution.finished_at is not None
    return ShownPost(
        post,
        cards,
        shown_intention(intention, viewer) if intention else None,
        resolution,
        can_edit=settled and post.editable_by(viewer),
        can_remove=settled and post.removable_by(viewer),
        can_restore=post.restorable_by(viewer),
        can_take=viewer.is_gm and posting.can_be_taken(post, intention),
    )
