from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.play import queue, turns
from campaign.play.models import Intention, State
from campaign.table.models import Campaign, Character, Role, User

PUBLIC_SHOWN = 20
QUEUE_SHOWN = 3


def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    public = Campaign.objects.filter(is_public=True).order_by("-pk")
    if not isinstance(user, User):
        context = {"public": public[:PUBLIC_SHOWN], "unclaimed": not User.objects.exists()}
        return render(request, "home/welcome.html", context)
    waiting = [item for item in queue.waiting_for(user) if not item.with_player]
    seats = user.memberships.select_related("campaign").order_by("pk")
    questions = Intention.objects.filter(state=State.SENT_BACK, post__author__user=user)
    drafts = Character.objects.filter(
        status=Character.Status.SUBMITTED,
        campaign__in=seats.filter(role=Role.GM).values("campaign"),
    )
    return render(
        request,
        "home/home.html",
        {
            "seats": seats,
            "waiting": waiting[:QUEUE_SHOWN],
            "more_waiting": len(waiting[QUEUE_SHOWN:]),
            "questions": questions.select_related("post__scene__campaign"),
            "choices": turns.scenes_asking(user),
            "drafts": drafts.select_related("campaign"),
            "public": public.exclude(members__user=user)[:PUBLIC_SHOWN],
        },
    )
