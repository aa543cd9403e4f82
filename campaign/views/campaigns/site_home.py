"""The site's home page: where the user is awaited, and what is new."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control

from campaign.play import queue
from campaign.table.models import Application, Character, Member, User, Viewer
from campaign.threads import unread
from campaign.threads.models import Post
from campaign.views.campaigns.awaited import pending_tasks

QUEUE_SHOWN = 3
SCENES_SHOWN = 4
MENTIONS_SHOWN = 3


@dataclass(frozen=True)
class CampaignSummary:
    member: Member
    news: list[unread.UnreadScene]
    more: int  # scenes with news that are not listed


def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return render(request, "campaigns/welcome.html", {"unclaimed": not User.objects.exists()})
    members = Member.objects.filter(user=user).select_related("campaign").order_by("pk")
    viewers = Viewer.of_each(members)
    news: dict[int, list[unread.UnreadScene]] = {member.campaign_id: [] for member in members}
    mentions: list[Post] = []
    for merged in Viewer.merge(viewers):
        scenes = unread.unread_scenes(merged)
        for each in sorted(scenes, key=lambda each: not each.revealed):
            news[each.scene.campaign_id].append(each)
        mentions += unread.mentions(merged, MENTIONS_SHOWN) if scenes else []
    seats = [
        CampaignSummary(member, own[:SCENES_SHOWN], len(own[SCENES_SHOWN:]))
        for member, own in zip(members, news.values(), strict=True)
    ]
    run = [member.campaign_id for member in members if member.is_gm]
    queued = queue.waiting_for(user) if run else []
    waiting = [item for item in queued if not item.with_player][:QUEUE_SHOWN]
    drafts = Character.objects.filter(status=Character.Status.SUBMITTED, campaign__in=run)
    applications = Application.objects.waiting_for(user).select_related("campaign", "user")
    context = {
        "seats": sorted(seats, key=lambda seat: not seat.news),
        "calls": pending_tasks(viewers),
        "waiting": waiting,
        "more_waiting": len(queued) - len(waiting) if waiting else 0,
        "drafts": drafts.select_related("campaign"),
        "applications": applications if run else [],
        "mentions": [post for post in mentions if news[post.scene.campaign_id]],
        "has_news": any(news.values()),
    }
    response = render(request, "campaigns/site_home.html", context)
    patch_cache_control(response, private=True, no_cache=True)
    return response
