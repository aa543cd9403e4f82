"""The queue as a list, and the way to its next item."""

from collections.abc import Iterable

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign.play import queue
from campaign.play.queue import QueueItem
from campaign.table.models import Role, User
from campaign.threads.models import Scene
from campaign.views.http.access import signed_in
from rules.plug.fields import Chips
from rules.text_input import fold


class QueueFilter(forms.Form):
    q = forms.CharField(
        label=_("Filter"),
        required=False,
        widget=forms.SearchInput(attrs={"placeholder": _("Character, words, scene or campaign")}),
    )
    state = forms.ChoiceField(
        label=_("Show"),
        required=False,
        widget=Chips,
        choices=[
            ("", _("Everything")),
            ("new", _("Not started")),
            ("started", _("Being resolved")),
            ("held", _("Waiting for a player")),
        ],
    )

    def matching(self, items: Iterable[QueueItem]) -> list[QueueItem]:
        if not self.is_valid():
            return []
        words, state = fold(self.cleaned_data["q"]).split(), self.cleaned_data["state"]

        def matches(item: QueueItem) -> bool:
            own = "held" if item.with_player else "started" if item.started else "new"
            text = fold(f"{item.who} {item.text} {item.scene.title} {item.scene.campaign.name}")
            return state in ("", own) and all(word in text for word in words)

        return list(filter(matches, items))


def _listing(request: HttpRequest, waiting: list[QueueItem], data: QueryDict) -> HttpResponse:
    form = QueueFilter(data or QueryDict("state="))
    context = {"form": form, "waiting": waiting, "groups": queue.grouped(form.matching(waiting))}
    return render(request, "desk/queue.html", context)


@signed_in
def listing(request: HttpRequest, user: User) -> HttpResponse:
    return _listing(request, queue.waiting_for(user), request.GET)


def _scene_run_by(user: User, key: str) -> Scene | None:
    try:
        uuid = forms.UUIDField().clean(key)
    except forms.ValidationError:
        return None
    run = Scene.objects.filter(campaign__members__user=user, campaign__members__role=Role.GM)
    return run.filter(uuid=uuid).first()


@signed_in
def next_in_queue(request: HttpRequest, user: User) -> HttpResponse:
    """From a `scene`, it never leaves the campaign: with nothing to do there, it shows the list."""
    waiting, left = queue.waiting_for(user), request.GET.get("after")
    if not waiting:
        return _listing(request, waiting, QueryDict())

    def is_put_off(item: QueueItem) -> tuple[bool, ...]:
        return str(item.key) == left, item.with_player, item.with_another_gm

    if scene := _scene_run_by(user, request.GET.get("scene", "")):
        ready = [item for item in waiting if not any(is_put_off(item))]
        near = [item for item in ready if item.scene.campaign_id == scene.campaign_id]
        return redirect(queue.nearest_first(near, scene)[0].url if near else reverse("queue_list"))
    return redirect(min(waiting, key=is_put_off).url)
