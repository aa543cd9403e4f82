"""How a table is keeping up, for its GM."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from campaign.pace.actions import timing
from campaign.pace.models import Absence, Pace
from campaign.pace.waits import SceneWaits, Wait, waits_in_each
from campaign.play import standing_orders
from campaign.play.models import Intention, State
from campaign.table.models import Member, Role, Viewer
from campaign.threads.models import Post, Scene

QUIET_AFTER = timedelta(days=7)  # or twice the pace, if there is one
SAMPLE = 30


@dataclass(frozen=True)
class Seat:
    member: Member
    last_post: datetime | None
    quiet: bool
    absence: Absence | None
    waits: list[tuple[Scene, Wait]]
    nudged_at: datetime | None


@dataclass(frozen=True)
class Backlog:
    length: int
    oldest: datetime | None
    usual: timedelta | None  # the median, from being declared to being resolved
    sample: int


def _open(viewer: Viewer) -> list[Scene]:
    return list(
        Scene.objects.visible_to(viewer).filter(closed_at=None, is_handout=False).order_by("-pk")
    )


def open_scenes(viewer: Viewer) -> list[tuple[Scene, SceneWaits]]:
    scenes = _open(viewer)
    for scene in scenes:
        scene.campaign = viewer.campaign
    return list(zip(scenes, waits_in_each(viewer, scenes), strict=True))


def seats(gm: Viewer, scenes: list[tuple[Scene, SceneWaits]]) -> list[Seat]:
    """The members, longest silent first. Posted standing orders do not count as activity."""
    campaign = gm.campaign
    hours = Pace.objects.filter(campaign=campaign).values_list("hours", flat=True).first()
    since = timezone.now() - (2 * timedelta(hours=hours) if hours else QUIET_AFTER)
    posts = Post.objects.filter(author=OuterRef("pk")).exclude(intention__standing=True)
    latest = Subquery(posts.order_by("-created_at").values("created_at")[:1])
    members = campaign.members.seated().exclude(role=Role.SPECTATOR).select_related("user")
    away = {a.member_id: a for a in Absence.objects.announced().filter(member__campaign=campaign)}
    found = []
    rows: QuerySet[Any] = members.annotate(last_post=latest)
    for member in rows:
        theirs, absence = Viewer(campaign, member), away.get(member.pk)
        silent = (member.last_post or member.joined_at) < since
        found.append(
            Seat(
                member,
                member.last_post,
                silent and not (absence and absence.is_current),
                absence,
                [(scene, wait) for scene, state in scenes for wait in state.on(theirs)],
                timing.nudged_at(member),
            )
        )
    return sorted(found, key=lambda seat: seat.last_post or seat.member.joined_at)


def backlog(gm: Viewer) -> Backlog:
    intentions = Intention.objects.filter(campaign=gm.campaign)
    waiting = intentions.filter(
        ~standing_orders.replaced(), state__in=[State.PENDING, State.RESOLVING]
    )
    declared = list(waiting.values_list("created_at", flat=True))
    done = intentions.filter(state=State.RESOLVED).order_by("-pk")[:SAMPLE]
    times = done.values_list("created_at", "resolution__finished_at")
    seconds = [(end - start).total_seconds() for start, end in times if end]
    usual = timedelta(seconds=median(seconds)) if seconds else None
    return Backlog(len(declared), min(declared, default=None), usual, len(seconds))
