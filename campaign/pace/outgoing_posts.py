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
from rules.plug.display import CardDice


@dataclass(frozen=True)
class IntentionLine:
    label: str
    text: str

    def __str__(self) -> str:
        return f"{self.label}: {self.text}"


@dataclass(frozen=True)
class OutgoingPost:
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


def _dice_text(throw: CardDice | None) -> str:
    if throw is None:
        return ""
    return " ".join([*(die.face for die in throw.dice if not die.dropped), throw.reading]).strip()


def _lines(entry: EntryCard) -> Iterator[str]:
    card = entry.card
    parts = (card.title, _dice_text(card.throw), card.outcome, *entry.labels)
    yield f"#{entry.number} " + " · ".join(str(part) for part in parts if part)
    for rival in card.rivals:
        parts = (rival.name, _dice_text(rival.throw), rival.outcome)
        yield "  " + " · ".join(str(part) for part in parts if part)
    yield from (f"  {note}" for note in card.notes)
    for hurt in card.wounded:
        yield f"  {hurt.name} · {hurt.wound.label}: {hurt.wound.description}"


def intention_line(post: Post, viewer: Viewer) -> IntentionLine | None:
    """The post's intention, unless a GM took it from the post, which it would only repeat."""
    intention: Intention | None = getattr(post, "intention", None)
    if not intention or post.removed_at or intention.taken or intention.state == State.WITHDRAWN:
        return None
    label = _("Standing orders") if intention.standing else _("Tries")
    return IntentionLine(label, intention.wording(viewer.campaign.system))


def readable_posts(viewer: Viewer) -> QuerySet[Post]:
    posts = Post.objects.visible_to(viewer).filter(removed_at=None)
    return posts.select_related(
        "scene__campaign", "character", "author__user", "intention", "resolution"
    )


def build_outgoing(posts: Sequence[Post], viewer: Viewer) -> list[OutgoingPost]:
    """The posts come from `readable_posts`, for the same viewer."""
    html, cards = post_text.html_for(posts, viewer), cards_by_post(posts, viewer)

    def outgoing(post: Post) -> OutgoingPost:
        rolls = [line for card in cards[post.pk] for line in _lines(card)]
        return OutgoingPost(
            post, post.speaker, rolls, html[post.pk], str(intention_line(post, viewer) or "")
        )

    return [outgoing(post) for post in posts]
