from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.table.actions.members import take_seat
from campaign.table.models import Character, Member, Viewer
from campaign.table.refusal import Refused
from campaign.threads import markup, search
from campaign.threads.models import EVERYONE, Audience, Circle, Post, Scene, Voice


def _place_last(post: Post) -> None:
    scene = post.scene
    scene.refresh_from_db(fields=["last_position", "shared_posts"])
    scene.last_position += 1
    scene.shared_posts += post.audience == Audience.EVERYONE
    scene.save(update_fields=["last_position", "shared_posts"])
    post.position, post.page, post.created_at = scene.last_position, scene.last_page, timezone.now()
    post.save()


@transaction.atomic
def write(
    author: Member,
    scene: Scene,
    body: str,
    speaker: Character | Voice,
    circle: Circle = EVERYONE,
) -> Post:
    post = Post(
        scene=scene, author=author, body=body, html=markup.render(body), audience=circle.audience
    )
    take_seat(author)
    if isinstance(speaker, Character):
        voiced = Character.objects.voiced_by(author).filter(pk=speaker.pk)
        if not voiced.exists():
            raise Refused(_("You cannot write as %(name)s.") % {"name": speaker.name})
        voiced.filter(is_npc=True).update(introduced=True)
        post.voice, post.character = Voice.CHARACTER, speaker
    elif speaker == Voice.NARRATOR and not author.is_gm:
        raise Refused(_("Only a GM can write as the narrator."))
    else:
        post.voice = speaker
    _place_last(post)
    post.recipients.add(*circle.recipients)
    search.index(post)
    return post


def share(post: Post) -> None:
    """Shows a hidden post to everyone, as if written now. The caller holds the campaign's lock."""
    if post.audience != Audience.EVERYONE:
        post.audience = Audience.EVERYONE
        _place_last(post)


def narrate(post: Post, gm: Member, body: str) -> None:
    """Gives a resolution's post its text. The caller holds the campaign's lock."""
    if post.body and post.body != body:
        post.revisions.create(body=post.body, replaced_by=gm)
        post.edited_at = timezone.now()
    post.author, post.body, post.html = gm, body, markup.render(body)
    post.save(update_fields=["author", "body", "html", "edited_at"])
    search.index(post)


@transaction.atomic
def edit(member: Member, post: Post, body: str) -> bool:
    """Whether the text changed."""
    html = markup.render(body)
    take_seat(member)
    post.refresh_from_db()
    if not post.editable_by(Viewer.of(member)):
        raise Refused(_("This post has been removed, or is not yours to edit."))
    if body == post.body:
        return False
    post.revisions.create(body=post.body, replaced_by=member)
    post.body, post.html, post.edited_at = body, html, timezone.now()
    post.save(update_fields=["body", "html", "edited_at"])
    search.index(post)
    return True


@transaction.atomic
def remove(member: Member, post: Post) -> None:
    take_seat(member)
    post.refresh_from_db()
    if not post.removable_by(Viewer.of(member)):
        raise Refused(_("This post has already been removed, or is not yours to remove."))
    post.removed_at, post.removed_by = timezone.now(), member
    post.save(update_fields=["removed_at", "removed_by"])


@transaction.atomic
def restore(member: Member, post: Post) -> None:
    take_seat(member)
    post.refresh_from_db()
    if not post.restorable_by(Viewer.of(member)):
        raise Refused(_("This post is not removed, or is not yours to restore."))
    post.removed_at = post.removed_by = None
    post.save(update_fields=["removed_at", "removed_by"])
