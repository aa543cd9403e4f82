"""What a campaign is waiting for from one of its members, other than a GM's queue."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.pace import overview
from campaign.pace.waits import Reason, Wait
from campaign.table.models import Viewer
from campaign.threads.models import Scene
from campaign.views.kept import kept


@dataclass(frozen=True)
class Call:
    what: str
    url: str
    scene: Scene
    since: datetime
    detail: str = ""
    due: datetime | None = None
    overdue: bool = False


def calls_on(viewer: Viewer) -> list[Call]:
    """The most pressing first."""
    return kept(viewer, "calls", lambda: _calls_on(viewer)) if viewer.can_post else []


def _calls_on(viewer: Viewer) -> tuple[list[Call], datetime | None]:
    scenes = overview.open_scenes(viewer) if viewer.is_gm or viewer.plays else []
    calls = [
        _call(viewer, scene, wait)
        for scene, state in scenes
        for wait in state.on(viewer)
        if wait.reason != Reason.RESOLVE
    ]
    calls.sort(key=lambda call: (call.due is None, call.due or call.since))
    return calls, min(filter(None, (state.changes_at for _scene, state in scenes)), default=None)


def _call(viewer: Viewer, scene: Scene, wait: Wait) -> Call:
    table = f"{scene.get_absolute_url()}#table"
    unread = reverse("unread", args=[viewer.campaign.slug, scene.uuid])
    what, url = {
        Reason.POST: (_("Write for %(name)s, or pass"), unread),
        Reason.DECLARE: (_("Declare what %(name)s does"), table),
        Reason.SENT_BACK: (_("The GM has a question"), unread),
        Reason.CHOICE: (_("%(name)s has a choice to make"), table),
        Reason.NARRATE: (_("Everyone has answered you"), unread),
    }[wait.reason]
    detail = ""
    if intention := wait.intention:
        url, detail = intention.post.get_absolute_url(), intention.text
    what %= {"name": wait.character}
    return Call(what, url, scene, wait.since, detail, wait.due, wait.overdue)
