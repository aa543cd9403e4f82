"""Posts and characters made ready for templates, for one viewer."""

from dataclasses import dataclass, replace

from django.db.models import QuerySet, prefetch_related_objects
from django.utils.translation import gettext as _

from campaign.play.actions import posting
from campaign.play.cards import EntryCard, cards_by_post
from campaign.play.models import Intention, Remark, Resolution
from campaign.table.models import Character, Viewer
from campaign.threads import framing, history, markup, telling
from campaign.threads.models import Audience, Post
from rules.plug.display import Figure, SheetFace
from sheets.faces import gm_sheet, player_sheet


@dataclass(frozen=True)
class ShownIntention:
    intention: Intention
    skill: str
    remarks: list[Remark]
    is_own: bool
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
    told: telling.Told
    circle: str  # whom it is for, in words, if for fewer than its scene
    answers: list[Intention]
    can_quote: bool
    can_reveal: bool
    has_history: bool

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


def circle_label(post: Post, viewer: Viewer) -> str:
    """The passages of a bare post carry their own labels: none of its readers learns of another."""
    if post.audience == Audience.EVERYONE:
        return _("Revealed to everyone") if post.revealed_at else ""
    if post.is_bare and not viewer.is_gm:
        return _("Private post")
    names = [each.name for each in post.recipients.all()] if post.audience != Audience.GMS else []
    return framing.Shown("", names, bool(post.revealed_at)).label


def _seen(related: list[Post], viewer: Viewer) -> set[int]:
    """Which of these posts the viewer can see, given that they can see the scene."""
    doubtful = {p.pk for p in related if p.audience != Audience.EVERYONE and not viewer.is_gm}
    seen = {post.pk for post in related} - doubtful
    if doubtful:
        seen.update(
            Post.objects.visible_to(viewer).filter(pk__in=doubtful).values_list("pk", flat=True)
        )
    return seen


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
    cards = cards_by_post(loaded, viewer)
    prefetch_related_objects([p for p in loaded if p.audience == Audience.CHOSEN], "recipients")
    declared = [post.intention for post in loaded if hasattr(post, "intention")]
    answered = [
        i for p in loaded if hasattr(p, "resolution") for i in p.resolution.intentions.all()
    ]
    answers = [each.resolution.post for each in declared if each.resolution]
    seen = _seen([*answers, *(each.post for each in answered)], viewer)
    resolved = history.replaced(
        {each.post: each.post_version for each in declared if each.post_version is not None}, viewer
    )
    told = telling.told(loaded, viewer)
    return [
        _shown(post, viewer, cards[post.pk], told[post.pk], seen, resolved.get(post.pk))
        for post in loaded
    ]


def _shown(
    post: Post,
    viewer: Viewer,
    cards: list[EntryCard],
    told: telling.Told,
    seen: set[int],
    resolved: history.Version | None,
) -> ShownPost:
    post.scene.campaign = viewer.campaign
    intention: Intention | None = getattr(post, "intention", None)
    resolution: Resolution | None = getattr(post, "resolution", None)
    settled = resolution is None or resolution.finished_at is not None
    declared = shown_intention(intention, viewer) if intention else None
    if declared and (answer := declared.intention.resolution):
        declared = replace(
            declared,
            answer=answer.post if answer.post_id in seen else None,
            resolved_html=resolved.html if resolved else None,
        )
    remarks = intention.remarks.all() if intention else ()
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
        circle=circle_label(post, viewer),
        answers=[i for i in resolution.intentions.all() if i.post_id in seen] if resolution else [],
        can_quote=writable and settled and bool(told.html.strip()),
        can_reveal=viewer.is_gm and not post.removed_at and bool(audiences - {Audience.EVERYONE}),
        has_history=post.history_open_to(viewer)
        and bool(told.edited or reworded or post.removed_at),
    )
