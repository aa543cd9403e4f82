"""Finds a page of posts, newest first.

Results are neither ranked nor counted. A rank depends on how rare a word is among all posts, the
hidden ones too.
"""

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from campaign.table.models import Character, Viewer
from campaign.threads.models import Post, Scene
from campaign.threads.models.search import Document, DocumentQuerySet
from campaign.threads.search import fulltext
from campaign.threads.search.snippets import Snippet, snippet
from campaign.threads.search.words import Term

PAGE = 20
SNIPPETS = 3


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
    in_spoiler: bool  # so no snippet shows what matched


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    has_older: bool


def _matching(viewer: Viewer, terms: list[Term]) -> DocumentQuerySet:
    """The index knows single words. This settles phrases, among the documents that it offers."""
    return Document.objects.filter(*(Q(words__contains=t.needle) for t in terms)).visible_to(viewer)


def _keys(viewer: Viewer, query: Query) -> list[int]:
    found = _matching(viewer, query.terms)
    if query.terms:
        words = [part for term in query.terms for part in term.parts]
        found = found.filter(pk__in=fulltext.having(viewer.campaign.pk, words))
    if query.scene:
        found = found.filter(scene=query.scene)
    if query.character:
        found = found.filter(character=query.character)
    if not (query.scene or query.character):
        found = found.filter(campaign=viewer.campaign)
    if query.having is not None:
        one = Subquery(query.having.filter(post=OuterRef("post")).values("post")[:1])
        found = found.alias(one=one).filter(one__isnull=False)
    if query.before:
        own = Document.objects.filter(post=query.before).values_list("written_at", flat=True)
        moment = own.first() or query.before.created_at
        earlier = Q(written_at__lt=moment) | Q(post__lt=query.before.pk)
        found = found.filter(earlier, written_at__lte=moment)
    rows = found.order_by("-written_at", "-post_id").values_list("written_at", "post_id").distinct()
    return [post for _moment, post in rows[: PAGE + 1]]


def _hit(post: Post, texts: list[tuple[str, str]], terms: list[Term]) -> Hit:
    drawn = [found for kind, html in texts if (found := snippet(html, terms, kind))]
    if matched := [each for each in drawn if each.matched]:
        return Hit(post, matched[:SNIPPETS], in_spoiler=False)
    return Hit(post, drawn[:SNIPPETS], bool(terms) and any(each.has_spoiler for each in drawn))


def find(viewer: Viewer, query: Query) -> Results:
    keys = _keys(viewer, query)
    posts = Post.objects.select_related("scene", "character", "author__user")
    found = posts.defer("body", "frame").in_bulk(keys[:PAGE])
    texts = defaultdict(list)
    documents = _matching(viewer, query.terms).filter(post__in=found).order_by("pk")
    for key, passage, intention in documents.values_list("post", "passage__html", "intention"):
        if passage is None:
            texts[key] += [("post", found[key].html), ("intention", escape(intention))]
        else:
            texts[key].append(("passage", passage))
    hits = [_hit(found[key], texts[key], query.terms) for key in keys if key in found]
    return Results(hits, len(keys) > PAGE)
