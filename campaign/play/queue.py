"""What waits for a GM, across all their campaigns."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from campaign.play import standing_orders
from campaign.play.models import Intention, Resolution, State
from campaign.table.models import Member, Role, User
from campaign.threads.models import Audience, Scene


@dataclass(frozen=True)
class QueueItem:
    key: UUID
    url: str
    who: str
    text: str
    scene: Scene
    since: datetime
    private: bool = False  # fewer can read it than can read its scene
    standing: bool = False
    started: bool = False
    with_another_gm: bool = False
    with_player: bool = False


def _unfinished(user: User) -> tuple[QuerySet[Resolution], QuerySet[Intention]]:
    campaigns = Member.objects.filter(user=user, role=Role.GM).values("campaign")
    return (
        Resolution.objects.filter(campaign__in=campaigns, finished_at=None),
        Intention.objects.filter(
            ~standing_orders.replaced(), campaign__in=campaigns, state=State.PENDING
        ),
    )


def _keys(user: User) -> list[int]:
    resolutions, intentions = (
        rows.order_by().values_list("pk", flat=True) for rows in _unfinished(user)
    )
    return list(resolutions.union(intentions, all=True))


def _any_started(user: User) -> list[int]:
    return list(_unfinished(user)[0].values_list("pk", flat=True)[:1])


def _all_pending(user: User) -> list[Intention]:
    related = ("campaign", "character", "post__scene__campaign", "post__author__user")
    return list(_unfinished(user)[1].select_related(*related))


def length(user: User) -> int:
    return len(_keys(user))


def waiting_for(user: User) -> list[QueueItem]:
    """Unfinished resolutions first, then pending intentions, each oldest first."""
    pending = list(map(_pending, _all_pending(user)))
    if not _any_started(user):
        return pending
    resolutions = _unfinished(user)[0].select_related("campaign", "gm", "post__scene__campaign")
    resolutions = resolutions.prefetch_related(
        "questions", "intentions__character", "intentions__post__author__user"
    )
    started = sorted((_started(r, user) for r in resolutions.order_by("pk")), key=lambda w: w.since)
    return [*started, *pending]


def _pending(intention: Intention) -> QueueItem:
    return QueueItem(
        intention.uuid,
        intention.get_absolute_url(),
        intention.who,
        intention.text,
        intention.post.scene,
        intention.created_at,
        private=intention.post.audience != Audience.EVERYONE,
        standing=intention.standing,
    )


def _started(resolution: Resolution, user: User) -> QueueItem:
    intentions = list(resolution.intentions.all())
    return QueueItem(
        resolution.uuid,
        resolution.get_absolute_url(),
        ", ".join(dict.fromkeys(i.who for i in intentions)) or _("A GM’s own roll"),
        intentions[0].text if intentions else "",
        resolution.post.scene,
        (intentions[0] if intentions else resolution).created_at,
        private=resolution.post.audience != Audience.EVERYONE,
        started=True,
        with_player=any(q.holds and not q.closed_at for q in resolution.questions.all()),
        with_another_gm=resolution.gm.user_id != user.pk,
    )
