"""Decides who can read a resolution's post.

The recipients are fixed when the post is first shared, and after that only a reveal adds to them.
Until then the post is GM-only, and its `recipients` record whom the GM means it for.
"""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from campaign.ledger.models import Entry, Visibility
from campaign.play.models import Intention, Resolution
from campaign.table.errors import ActionError
from campaign.table.models import Character, Viewer
from campaign.threads import readers
from campaign.threads.composition import Composed
from campaign.threads.models import EVERYONE, Audience, Post, Recipients


def default_recipients(
    intentions: Sequence[Intention], resolution: Resolution | None = None
) -> Recipients:
    """The default recipients. A private intention is answered in private."""
    meant = set(resolution.post.recipients.all()) if resolution else set()
    private = [each.post for each in intentions if each.post.audience != Audience.EVERYONE]
    if not (meant or private):
        return EVERYONE
    for post in private:
        inside = readers.witnesses(post.scene)
        circle = readers.recipients_of(post).recipients
        meant.update(each for each in circle if not readers.left_out(each, inside))
    return Recipients.of(*sorted(meant, key=lambda character: character.pk))


def _hidden_from_author(post: Post, intention: Intention) -> bool:
    """Whether the intention's player could not read the post. Those who have left do not count."""
    if character := intention.character:
        present = not readers.left_out(character, readers.witnesses(post.scene))
        return present and readers.left_out(character, readers.witnesses_of(post))
    author = intention.post.author
    seen = Post.objects.visible_to(Viewer.of(author))
    asked = author.user_id is not None and seen.filter(pk=intention.post_id).exists()
    return asked and not seen.filter(pk=post.pk).exists()


def require_authors_can_read(post: Post, intentions: Sequence[Intention]) -> None:
    if post.audience == Audience.EVERYONE:
        return
    for intention in intentions:
        if _hidden_from_author(post, intention):
            raise ActionError(
                _(
                    "%(name)s would not see this answer to their intention. Nothing was rolled "
                    "or posted. Let them read the post, or answer them in another."
                )
                % {"name": intention.who}
            )


def may_quote(answer: Post, intention: Intention) -> bool:
    """Whether all the answer's readers can see the intention.

    If not, the log leaves it out: even with its words withheld, it would show that it exists.
    """
    if intention.post.audience == Audience.EVERYONE:
        return True
    circle = readers.recipients_of(answer)
    if answer.audience == Audience.GMS:  # not shared yet
        meant = list(answer.recipients.all())
        circle = Recipients.of(*meant) if meant else EVERYONE
    hearers = readers.witnesses(answer.scene, circle)
    inside = readers.witnesses_of(intention.post)
    return hearers is not None and not any(readers.left_out(each, inside) for each in hearers)


def shown_entries() -> QuerySet[Entry]:
    """The entries that every reader of their post may see."""
    return Entry.objects.filter(~Q(visibility=Visibility.SECRET) | Q(opening__isnull=False))


def require_visible_content(resolution: Resolution, narration: Composed) -> None:
    """Refuses a post that would be empty for some reader, revealing that something is hidden."""
    post = resolution.post
    if narration.public.html.strip() or shown_entries().filter(post=post).exists():
        return
    if narration.parts:
        hearers = set(Character.objects.filter(pk__in=narration.recipients))
        everyone = post.audience == Audience.EVERYONE
        if everyone or any(readers.left_out(each, hearers) for each in post.recipients.all()):
            raise ActionError(
                _(
                    "Some readers would get an empty post. Write something outside the private "
                    "passages, or make the whole post private."
                )
            )
    elif resolution.intentions.exists() or not Entry.objects.filter(post=post).exists():
        raise ActionError(
            _("Write the narration first: this post has no roll that players can see.")
        )
