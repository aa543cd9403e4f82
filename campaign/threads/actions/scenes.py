"""Opens, closes and sets the audience of scenes and handouts."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.table.actions.members import take_chair
from campaign.table.models import Character, Member
from campaign.table.refusal import Refused
from campaign.threads.actions import arranging, events
from campaign.threads.actions.posts import write
from campaign.threads.actions.reveal import open_to
from campaign.threads.models import EVERYONE, Audience, Chapter, Circle, Scene, Voice


def _address(scene: Scene, recipients: set[Character]) -> None:
    """Limits the scene to these characters.

    With none it is GM-only, which makes a handout a note.
    """
    scene.audience = Audience.CHOSEN if recipients else Audience.GMS
    scene.save(update_fields=["audience"])
    scene.recipients.set(recipients)


def _create(gm: Member, title: str, circle: Circle, *, is_handout: bool = False) -> Scene:
    take_chair(gm)
    scenes = gm.campaign.scenes
    scene = scenes.create(
        title=title, is_handout=is_handout, rank=arranging.next_rank(scenes.all())
    )
    if circle.audience != Audience.EVERYONE:
        _address(scene, set(circle.recipients))
    return scene


@transaction.atomic
def open_scene(
    gm: Member,
    title: str,
    opening: str = "",
    circle: Circle = EVERYONE,
    *,
    chapter: Chapter | None = None,
) -> Scene:
    scene = _create(gm, title, circle)
    if chapter:
        arranging.file_under(gm, [scene], chapter)
    if opening:
        write(gm, scene, opening, Voice.NARRATOR)
    events.record(events.Kind.MOVED, scene)
    return scene


@transaction.atomic
def hand_out(gm: Member, title: str, text: str, circle: Circle = EVERYONE) -> Scene:
    """Creates a handout, or a GM's note if it is for no character."""
    if not text:
        raise Refused(_("The text is empty. Write something first."))
    scene = _create(gm, title, circle, is_handout=True)
    write(gm, scene, text, Voice.NARRATOR)
    return scene


@transaction.atomic
def retitle(gm: Member, scene: Scene, title: str) -> None:
    take_chair(gm)
    scene.title = title
    scene.save(update_fields=["title"])


@transaction.atomic
def regroup(gm: Member, scene: Scene, circle: Circle) -> None:
    """Changes whom the scene is for.

    Those added are notified, join the cast and can read it all. Those removed lose all of it.
    """
    take_chair(gm)
    scene.refresh_from_db()
    wanted, had = set(circle.recipients), set(scene.recipients.all())
    if circle.audience == Audience.EVERYONE:
        if scene.audience != Audience.EVERYONE:
            open_to(gm, scene, circle)
            scene.participants.clear()
    elif scene.audience == Audience.EVERYONE:
        _address(scene, wanted)
        scene.participants.clear()
    else:
        _address(scene, wanted & had)
        if wanted - had:
            open_to(gm, scene, circle)
        if stay := set(scene.participants.all()) & wanted:
            scene.participants.set(stay | (wanted - had))
        else:
            scene.participants.clear()
    events.record(events.Kind.MOVED, scene)


@transaction.atomic
def close(gm: Member, scene: Scene) -> None:
    """Stops players from posting. Their declared intentions stay in the queue."""
    take_chair(gm)
    scene.refresh_from_db(fields=["closed_at"])
    scene.closed_at = scene.closed_at or timezone.now()
    scene.save(update_fields=["closed_at"])
    events.record(events.Kind.MOVED, scene)


@transaction.atomic
def reopen(gm: Member, scene: Scene) -> None:
    take_chair(gm)
    scene.closed_at = None
    scene.save(update_fields=["closed_at"])
    events.record(events.Kind.MOVED, scene)
