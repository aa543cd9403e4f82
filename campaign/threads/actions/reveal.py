"""Reveals private text to more characters, or to everyone. It keeps its place and its readers."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.table.actions.members import take_chair
from campaign.table.models import Member
from campaign.table.refusal import Refused
from campaign.threads import readers, search
from campaign.threads.actions import events, marks, meetings
from campaign.threads.models import Audience, Circle, Mention, Passage, Post, Scene


def _widen(what: Post | Passage | Scene, circle: Circle) -> bool:
    """Adds the recipients, and returns whether any was new."""
    had = set(what.recipients.all()) if what.audience == Audience.CHOSEN else set()
    everyone = circle.audience == Audience.EVERYONE
    if what.audience == Audience.EVERYONE or not (everyone or set(circle.recipients) - had):
        return False
    what.audience = circle.audience
    what.recipients.set(() if everyone else had | set(circle.recipients))
    what.revealed_at = timezone.now()
    what.save(update_fields=["audience", "revealed_at"])
    return True


@contextmanager
def _telling(gm: Member, what: Post | Passage | Scene) -> Iterator[None]:
    take_chair(gm)
    try:
        what.refresh_from_db()
    except Passage.DoesNotExist:
        raise Refused(_("That passage has been rewritten or deleted. Read it again.")) from None
    before = set(readers.readers(what))
    yield
    told = [member for member in readers.readers(what) if member not in before]
    about = what.post if isinstance(what, Passage) else what
    marks.flag(about, told, "revealed")
    events.record(events.Kind.MOVED, about)
    for member in told:
        kind = events.Kind.MENTIONED if _mentions(what, member) else events.Kind.REVEALED
        events.record(kind, about, member.pk)


def _mentions(what: Post | Passage | Scene, member: Member) -> bool:
    """False for a scene, which gets a single notice however many posts mention the member."""
    if isinstance(what, Scene):
        return False
    words = {"passage": what} if isinstance(what, Passage) else {"post": what, "passage": None}
    return Mention.objects.filter(member=member, **words).exists()


def _nobody_new() -> Refused:
    return Refused(_("They can all see it already. Choose someone who cannot."))


def _require_shown(post: Post, circle: Circle) -> None:
    if post.removed_at:
        raise Refused(_("This post has been removed. Restore it first."))
    inside = readers.witnesses(post.scene)
    for character in circle.recipients:
        if readers.left_out(character, inside):
            raise Refused(
                _("%(name)s cannot see this scene. Reveal the scene first.") % {"name": character}
            )


@transaction.atomic
def reveal_post(gm: Member, post: Post, circle: Circle) -> None:
    """Its private passages keep their own readers."""
    with _telling(gm, post):
        _require_shown(post, circle)
        if post.is_bare:
            raise Refused(_("This post is nothing but private passages. Reveal one of those."))
        if not _widen(post, circle):
            raise _nobody_new()
        meetings.appear_again(post)
        search.index(post)


@transaction.atomic
def reveal_passage(gm: Member, passage: Passage, circle: Circle) -> None:
    """Here "everyone" means everyone who can see the passage's post."""
    with _telling(gm, passage):
        post = passage.post
        post.refresh_from_db()
        _require_shown(post, circle)
        if post.is_bare and _widen(post, circle):
            meetings.appear_again(post)
        inside = readers.witnesses_of(post)
        for character in circle.recipients:
            if readers.left_out(character, inside):
                raise Refused(
                    _("%(name)s cannot see this post. Reveal the post first.") % {"name": character}
                )
        if not _widen(passage, circle):
            raise _nobody_new()
        search.index(post)


@transaction.atomic
def reveal_scene(gm: Member, scene: Scene, circle: Circle) -> None:
    """Its new readers do not join its cast."""
    take_chair(gm)
    if not scene.participants.exists():
        scene.participants.set(scene.recipients.all())
    open_to(gm, scene, circle)


def open_to(gm: Member, scene: Scene, circle: Circle) -> None:
    """Private posts and passages keep their own readers. The caller owns the transaction."""
    with _telling(gm, scene):
        if not _widen(scene, circle):
            raise _nobody_new()
        for post in scene.posts.filter(strangers__introduced=False).distinct():
            meetings.appear_again(post)
