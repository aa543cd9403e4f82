"""A post in plain words, as one reader may have it, for mail, feeds and webhooks.

These leave the site, so they hold no GM-only figure even for a GM, and no spoiler, which they
could not fold.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaign.play.cards import EntryCard, cards_by_post
from campaign.play.models import Intention, State
from campaign.table.models import Viewer
from campaign.threads import markup, telling
from campaign.threads.models import Post
from rules.plug.display import Throw

_BLOCKS = {"p", "div", "blockquote", "pre", "h3", "h4", "ul", "ol", "hr"}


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
    story: str
    tries: str

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, ["\n".join(self.rolls), self.story, self.tries]))

    @property
    def link(self) -> str:
        return f"{settings.ADDRESS}{self.post.get_absolute_url()}"


class _Text(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "img":
            self.parts.append(_("[image]"))
        self.parts.append({"li": "• ", "small": "["}.get(tag, "\n\n" if tag in _BLOCKS else ""))

    def handle_endtag(self, tag: str) -> None:
        self.parts.append({"small": "]"}.get(tag, "\n\n" if tag in _BLOCKS else ""))

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def as_text(html: str) -> str:
    text = "".join(_Text(markup.unspoiled(html)).parts)
    return "\n\n".join(filter(None, (paragraph.strip() for paragraph in text.split("\n\n"))))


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
    """An intention that a GM took from the post would only repeat it."""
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
    """The posts come from `readable`, for the same viewer."""
    html, cards = telling.html_for(posts, viewer), cards_by_post(posts, viewer)

    def retold(post: Post) -> Retold:
        rolls = [line for card in cards[post.pk] for line in _lines(card)]
        return Retold(post, post.speaker, rolls, as_text(html[post.pk]), str(tried(post) or ""))

    return [retold(post) for post in posts]
