"""The roll log, as each reader may see it."""

import json

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.ledger.disclose import with_mend_and_opening
from campaign.ledger.models import Entry, Type
from campaign.play.board import Board
from campaign.play.cards import EntryCard, cards_of
from campaign.table.models import Viewer
from campaign.threads.models import Post
from campaign.views.http.access import for_campaign
from campaign.views.http.paging import LogWindow, Pages
from campaign.views.log.filters import LogFilter

PAGE_SIZE = 50


def _posts(viewer: Viewer, keys: set[int]) -> list[Post]:
    posts = Post.objects.visible_to(viewer).filter(pk__in=keys)
    return list(posts.select_related("scene").defer("body", "html", "frame"))


def with_posts(cards: list[EntryCard], viewer: Viewer) -> list[tuple[EntryCard, Post | None]]:
    posts: dict[int | None, Post] = {}
    for post in _posts(viewer, {card.source.post_id for card in cards if card.source.post_id}):
        post.scene.campaign = viewer.campaign
        posts[post.pk] = post
    return [(card, posts.get(card.source.post_id)) for card in cards]


def _counts(viewer: Viewer) -> dict[str, int]:
    """Counts entries by their headers, so every reader gets the same figures."""
    counted = [Type.VOID, Type.CORRECT, Type.OVERRIDE, Type.OPEN, Type.REKEY]
    entries = Entry.objects.filter(campaign=viewer.campaign, type__in=counted)
    found = dict(entries.values_list("type").annotate(Count("pk")))
    return {str(name): found.get(name, 0) for name in counted}


def _between(viewer: Viewer, oldest: int, newest: int) -> list[Entry]:
    entries = Entry.objects.for_reader(viewer).filter(number__range=(oldest, newest))
    return list(with_mend_and_opening(entries.order_by("-number")))


@for_campaign("readers")
def listing(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    log = Entry.objects.filter(campaign=viewer.campaign)
    head = log.order_by("-number").values("number", "hash")[0]
    form = LogFilter(request.GET, viewer)
    pages = window = None
    if form.has_changed():
        window = LogWindow.from_request(request, form.entries(), PAGE_SIZE)
        if window is None:
            raise Http404
        found = Entry.objects.for_reader(viewer).filter(number__in=window.numbers)
        entries = list(with_mend_and_opening(found.order_by("-number")))
    else:
        pages = Pages.from_request(request, last=head["number"] // PAGE_SIZE + 1, default=1)
        if pages is None:
            raise Http404
        newest = head["number"] - (pages.number - 1) * PAGE_SIZE
        entries = _between(viewer, newest - PAGE_SIZE + 1, newest)
    context = {
        "viewer": viewer,
        "filter": form,
        "pages": pages,
        "window": window,
        "head": head,
        "counts": _counts(viewer),
        "entries": with_posts(cards_of(entries, viewer), viewer),
    }
    return render(request, "log/listing.html", context)


@for_campaign("readers")
def entry(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    cards = cards_of(Entry.objects.for_reader(viewer).filter(number=number), viewer)
    if not cards:
        raise Http404
    [(card, post)] = with_posts(cards, viewer)
    summary = card.source.summary
    context = {
        "viewer": viewer,
        "entry": card,
        "post": post,
        "by": summary and viewer.campaign.members.filter(uuid=summary.content["by"]).first(),
        "record": json.dumps(card.source.as_json(), indent=2, ensure_ascii=False),
    }
    return render(request, "log/entry.html", context)


@for_campaign("readers")
def pools(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Lists pool changes. Secret entries appear as headers, since everyone sees the change."""
    system = viewer.campaign.system
    if system.engine.world_type is None:
        raise Http404
    entries = Entry.objects.for_reader(viewer).filter(pool_change__isnull=False).order_by("-number")
    pages = Pages.from_request(request, last=max(1, -(-entries.count() // PAGE_SIZE)), default=1)
    if pages is None:
        raise Http404
    start = (pages.number - 1) * PAGE_SIZE
    context = {
        "viewer": viewer,
        "pages": pages,
        "stage_notes": system.wording.stage_notes(Board(viewer.campaign).table),
        "entries": with_posts(cards_of(entries[start : start + PAGE_SIZE], viewer), viewer),
    }
    return render(request, "log/pools.html", context)
