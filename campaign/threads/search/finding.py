"""Finds a page of posts, newest first, in a time that does not grow with the campaign.

An index lists every match before the newest is known, which is slow for a common word. So the
latest documents are read first, and a common word fills its page from those. The index is asked
for the rest, and only about the words that are not in nearly everything.
"""

from dataclasses import dataclass
from datetime import datetime
from html import escape
from typing import Any

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from campaign.table.models import Character, Viewer
from campaign.threads.models import Post, Scene
from campaign.threads.models.search import Document, DocumentQuerySet
from campaign.threads.search import fulltext
from campaign.threads.search.snippets import Snippet, snippet
from campaign.threads.search.words import Term

PAGE = 20
LATEST = 2000
SAMPLE = 60
_NEWEST = ("-written_at", "-post_id")


@dataclass(frozen=True)
class Query:
    terms: list[Term]
    scene: Scene | None = None
    character: Character | None = None
    # Rows with a `post`, such as entries of the log: a post is found only if one of them is its.
    having: QuerySet[Any] | None = None
    before: Post | None = None


@dataclass(frozen=True)
class Hit:
    post: Post
    snippets: list[Snippet]


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    has_older: bool


def _scope(viewer: Viewer, query: Query) -> DocumentQuerySet:
    scope = Document.objects.all()
    if query.scene:
        scope = scope.filter(scene=query.scene)
    if query.character:
        scope = scope.filter(character=query.character)
    if not (query.scene or query.character):
        scope = scope.filter(campaign=viewer.campaign)
    if query.before:
        own = Document.objects.filter(post=query.before, passage=None, intention="")
        moment = own.values_list("written_at", flat=True).first() or query.before.created_at
        earlier = Q(written_at__lt=moment) | Q(post__lt=query.before.pk)
        scope = scope.filter(earlier, written_at__lte=moment)
    return scope


def _matching(documents: DocumentQuerySet, viewer: Viewer, query: Query) -> DocumentQuerySet:
    return documents.filter(*(Q(words__contains=t.needle) for t in query.terms)).visible_to(viewer)


def _newest(documents: DocumentQuerySet, viewer: Viewer, query: Query) -> list[int]:
    found = _matching(documents, viewer, query)
    if query.having is not None:
        one = Subquery(query.having.filter(post=OuterRef("post")).values("post")[:1])
        found = found.alias(one=one).filter(one__isnull=False)
    rows = found.order_by(*_NEWEST).values_list("written_at", "post_id").distinct()
    return [post for _moment, post in rows[: PAGE + 1]]


def _older(scope: DocumentQuerySet, edge: datetime, viewer: Viewer, query: Query) -> DocumentQuerySet:
    older = scope.filter(written_at__lt=edge)
    sample = list(scope.order_by(*_NEWEST).values_list("words", flat=True)[:SAMPLE])
    words = {part for term in query.terms for part in term.parts}
    rare = [word for word in words if sum(word.needle in text for text in sample) < SAMPLE / 3]
    if rare:
        return older.filter(pk__in=fulltext.having(viewer.campaign.pk, rare))
    return older


def _keys(viewer: Viewer, query: Query) -> list[int]:
    scope = _scope(viewer, query)
    moments = scope.order_by(*_NEWEST).values_list("written_at", flat=True)
    edge = moments[LATEST:].first() if query.terms else None
    if edge is None:
        return _newest(scope, viewer, query)
    keys = _newest(scope.filter(written_at__gte=edge), viewer, query)
    if len(keys) <= PAGE:
        keys += _newest(_older(scope, edge, viewer, query), viewer, query)
    return keys


def find(viewer: Viewer, query: Query) -> Results:
    keys = list(dict.fromkeys(_keys(viewer, query)))
    posts = Post.objects.select_related("scene", "character", "author__user").defer("body")
    hits = {key: Hit(post, []) for key, post in posts.in_bulk(keys[:PAGE]).items()}
    documents = _matching(Document.objects.filter(post__in=hits), viewer, query)
    in_order = documents.order_by("intention", F("passage").asc(nulls_first=True))
    for key, passage, intention in in_order.values_list("post", "passage__html", "intention"):
        hit = hits[key]
        if len(hit.snippets) < (3 if query.terms else 1):
            html = escape(intention) if intention else passage or hit.post.html
            kind = "intention" if intention else "passage" if passage else "post"
            if found := snippet(html, query.terms, kind):
                hit.snippets.append(found)
    return Results([hits[key] for key in keys[:PAGE] if key in hits], len(keys) > PAGE)
