"""A post with its rolls, as one reader can see it, for mail, feeds and Discord.

These leave the site, so they hold no GM-only figure even for a GM.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db.models import QuerySet
from django.utils.html import linebreaks
from django.utils.translation import gettext as _

from campaign.play.cards import EntryCard, cards_by_post
from campaign.play.models import Intention, State
from campaign.table.models import Viewer
from campaign.threads import post_text
from campaign.threads.models import Post
from rules.plug.display import Throw


@dataclass(frozen=True)
class Tried:
    label: str
    text: str

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"


@dataclass(frozen=True)
class Retold:
    post: Post
    speaker: str
    rolls: list[str]
    story: str  # HTML
    tries: str

    @property
    def html(self) -> str:
        before, after = (
            linebreaks(words, autoescape=True) if words else ""
            for words in ("\n".join(self.rolls), self.tries)
        )
        return before + self.story + after

    @property
    def link(self) -> str:
        return f"{settings.ADDRESS}{self.post.get_absolute_url()}"


def _thrown(throw: Throw | None) -> str:
    if throw is None:
        return ""
    return " ".join([*(die.face for die in throw.dice if not die.dropped), throw.reading]).strip()


def _lines(entry: EntryCard) -> Iterator[str]:
    card = entry.card
    parts = (card.title, _thrown(card.throw), card.outcome, *entry.labels)
    yield f"#{entry.number} " + " · ".join(str(part) for part in parts if part)
    for rival in card.rivals:
        parts = (rival.name, _thrown(rival.throw), rival.outcome)
        yield "  " + " · ".join(str(part) for part in parts if part)
    yield from (f"  {note}" for note in card.notes)
    for hurt in card.hurts:
        yield f"  {hurt.name} · {hurt.wound.label}: {hurt.wound.description}"


def tried(post: Post) -> Tried | None:
    """The post's intention, unless a GM took it from the post, which it would only repeat."""
    intention: Intention | None = getattr(post, "intention", None)
    if not intention or post.removed_at or intention.taken or intention.state == State.WITHDRAWN:
        return None
    return Tried(_("Standing orders") if intention.standing else _("Tries"), intention.text)


def readable(viewer: Viewer) -> QuerySet[Post]:
    posts = Post.objects.visible_to(viewer).filter(removed_at=None)
    return posts.select_related(
        "scene__campaign", "character", "author__user", "intention", "resolution"
    )


def retell(posts: Sequence[Post], viewer: Viewer) -> list[Retold]:
    """The posts come from `outgoing_posts.readable`, for the same viewer."""
    html, cards = post_text.html_for(posts, viewer), cards_by_post(posts, viewer)

    def retold(post: Post) -> Retold:
        rolls = [line for card in cards[post.pk] for line in _lines(card)]
        return Retold(post, post.speaker, rolls, html[post.pk], str(tried(post) or ""))

    return [retold(post) for post in posts]
