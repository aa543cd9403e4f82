"""Finds a page of posts, newest first.

Results are neither ranked nor counted. A rank depends on how rare a word is among all posts, the
hidden ones too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from django.db.models import Q, QuerySet

from campaign.table.models import Character, Viewer
from campaign.threads.models import Audience, Post, Scene
from campaign.threads.models.search import Document, DocumentQuerySet
from campaign.threads.search import fulltext
from campaign.threads.search.snippets import Snippet, snippet
from campaign.threads.search.words import Term

PAGE = 20
BATCH = 100
RECENT = 500
SNIPPETS = 3
_NEWEST = ("-written_at", "-post_id")


@dataclass(frozen=True)
class Query:
    terms: list[Term]
    scene: Scene | None = None
    character: Character | None = None
    # Rows with a `post` field, such as log entries. Only their posts are found.
    having: QuerySet[Any] | None = None
    before: Post | None = None


@dataclass(frozen=True)
class Hit:
    post: Post
    snippets: list[Snippet]
    in_spoiler: bool  # so no snippet shows what matched


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    has_older: bool


def _containing(terms: Iterable[Term]) -> DocumentQuerySet:
    return Document.objects.filter(*(Q(words__contains=term.needle) for term in terms))


def _scope(query: Query) -> Q:
    scope = Q()
    if query.scene:
        scope &= Q(scene=query.scene)
    if query.character:
        scope &= Q(character=query.character)
    if query.before:
        own = Document.objects.filter(post=query.before).values_list("written_at", flat=True)
        moment = own.first() or query.before.created_at
        earlier = Q(written_at__lt=moment) | Q(post__lt=query.before.pk)
        scope &= Q(earlier, written_at__lte=moment)
    return scope


def _candidates(viewer: Viewer, query: Query) -> Iterator[list[int]]:
    """Yields matching documents, newest first and ignoring visibility: the recent, then the rest.

    The index cannot return part of a result, so a common word is served from the recent ones alone.
    """

    def newest(found: DocumentQuerySet) -> list[int]:
        if query.having is not None:
            found = found.filter(post__in=query.having.values("post"))
        return list(found.order_by(*_NEWEST).values_list("pk", flat=True))

    scope = _scope(query)
    own = Document.objects.filter(scope, campaign=viewer.campaign)
    recent = own.order_by(*_NEWEST).values("pk")[:RECENT]
    yield (first := newest(_containing(query.terms).filter(pk__in=recent)))
    if words := [part for term in query.terms for part in term.parts]:
        # The index ignores word order, so phrases are checked among its matches.
        phrases = _containing(term for term in query.terms if len(term.words) > 1)
        own = phrases.filter(scope, pk__in=fulltext.keys_matching(viewer.campaign.pk, words))
    tried = set(first)
    yield [key for key in newest(own) if key not in tried]


def _keys(viewer: Viewer, query: Query) -> list[int]:
    """The keys of the posts found.

    Visibility is costly, so it is checked only until the page is full.
    """
    posts = dict[int, None]()
    for candidates in _candidates(viewer, query):
        for start in range(0, len(candidates), BATCH):
            batch = _containing(query.terms).filter(pk__in=candidates[start : start + BATCH])
            seen = batch.visible_to(viewer).order_by(*_NEWEST).values_list("post", flat=True)
            posts |= dict.fromkeys(seen)
            if len(posts) > PAGE:
                return list(posts)
    return list(posts)


def _hit(post: Post, texts: list[tuple[str, str]], terms: list[Term]) -> Hit:
    drawn = [found for kind, html in texts if (found := snippet(html, terms, kind))]
    if matched := [each for each in drawn if each.matched]:
        return Hit(post, matched[:SNIPPETS], in_spoiler=False)
    return Hit(post, drawn[:SNIPPETS], bool(terms) and any(each.has_spoiler for each in drawn))


def find(viewer: Viewer, query: Query) -> Results:
    keys = _keys(viewer, query)
    posts = Post.objects.select_related("scene", "character", "author__user")
    found = posts.defer("body", "frame").in_bulk(keys[:PAGE])
    texts: dict[int, list[tuple[str, str]]] = defaultdict(list)
    documents = _containing(query.terms).visible_to(viewer).filter(post__in=found).order_by("pk")
    columns = ("post", "passage__html", "passage__audience", "intention")
    for key, passage, audience, intention in documents.values_list(*columns):
        if passage is None:
            texts[key] += [("post", found[key].html), ("intention", escape(intention))]
        else:
            texts[key].append(("post" if audience == Audience.EVERYONE else "passage", passage))
    hits = [_hit(found[key], texts[key], query.terms) for key in keys if key in found]
    return Results(hits, len(keys) > PAGE)
