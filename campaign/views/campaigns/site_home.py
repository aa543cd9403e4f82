"""The site's home page: where the user is awaited, and what is new."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control

from campaign.play import queue
from campaign.table.models import Application, Character, Member, User, Viewer
from campaign.threads import unread
from campaign.threads.models import Post
from campaign.views.campaigns.awaited import PendingTask, pending_tasks

QUEUE_SHOWN = 3
SCENES_SHOWN = 4
MENTIONS_SHOWN = 3


@dataclass(frozen=True)
class CampaignSummary:
    member: Member
    calls: list[PendingTask]
    mentions: list[Post]
    news: list[unread.UnreadScene]
    more: int  # scenes with news that are not listed


def _memberships(user: User) -> list[Member]:
    return list(Member.objects.filter(user=user).select_related("campaign", "user").order_by("pk"))


def _drafts(campaigns: list[int]) -> list[Character]:
    drafts = Character.objects.filter(status=Character.Status.SUBMITTED, campaign__in=campaigns)
    return list(drafts.select_related("campaign"))


def _applications(user: User) -> list[Application]:
    return list(Application.objects.waiting_for(user).select_related("campaign", "user"))


def _campaign_summary(member: Member) -> CampaignSummary:
    viewer = Viewer.of(member)
    news = unread.unread_scenes(viewer)
    news.sort(key=lambda item: not item.revealed)
    mentions = unread.mentions(viewer, MENTIONS_SHOWN) if news else []
    return CampaignSummary(
        member, pending_tasks(viewer), mentions, news[:SCENES_SHOWN], len(news[SCENES_SHOWN:])
    )


def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return render(request, "campaigns/welcome.html", {"unclaimed": not User.objects.exists()})
    seats = [_campaign_summary(member) for member in _memberships(user)]
    run = [seat.member.campaign_id for seat in seats if seat.member.is_gm]
    queued = queue.waiting_for(user) if run else []
    waiting = [item for item in queued if not item.with_player][:QUEUE_SHOWN]
    calls = (call for seat in seats for call in seat.calls)
    context = {
        "seats": sorted(seats, key=lambda seat: not seat.news),
        "calls": sorted(calls, key=lambda call: (call.due is None, call.due or call.since)),
        "waiting": waiting,
        "more_waiting": len(queued) - len(waiting) if waiting else 0,
        "drafts": _drafts(run),
        "applications": _applications(user) if run else [],
        "mentions": [post for seat in seats for post in seat.mentions],
        "has_news": any(seat.news for seat in seats),
    }
    response = render(request, "campaigns/site_home.html", context)
    patch_cache_control(response, private=True, no_cache=True)
    return response
