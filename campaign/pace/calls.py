"""Acts on waits: notifies whoever is newly awaited, reminds them, and moves on without them.

The caller holds the campaign's lock. Every step is worked out from the scene's state under that
lock, so a second run does nothing.
"""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from campaign.pace import notifying
from campaign.pace.actions import passing
from campaign.pace.attendance import prompts
from campaign.pace.models import Call, Notice, StandingOrders, Timing
from campaign.pace.waits import Reason, SceneWaits, Wait, waits_in
from campaign.play import standing_orders
from campaign.play.models import Pass
from campaign.table.errors import ActionError
from campaign.table.models import Viewer
from campaign.threads.models import Audience, Scene

Kind = Notice.Kind
SLACK = timedelta(minutes=1)  # between a post and its event
SHORTEST_NOTICE = timedelta(minutes=15)
logger = logging.getLogger(__name__)


def _as_gms_see_it(scene: Scene) -> SceneWaits:
    viewer = Viewer(scene.campaign, None)
    viewer.is_gm = True
    return waits_in(viewer, scene)


def review(scene: Scene, first: datetime, last: datetime) -> None:
    """Updates the scene's waits, after events that happened between `first` and `last`."""
    shared = scene.posts.filter(audience=Audience.EVERYONE, removed_at=None)
    standing_orders.withdraw_replaced(scene, prompts(shared))
    state = _record(scene, first, last)
    if _enforce_deadlines(scene, state):
        _enforce_deadlines(scene, _record(scene, now := timezone.now(), now))


def _record(scene: Scene, first: datetime, last: datetime) -> SceneWaits:
    state = _as_gms_see_it(scene)
    Pass.objects.filter(scene=scene, round__isnull=False).exclude(round=state.round).update(
        round=0  # so that it does not count in the same round of a later encounter
    )
    ended = Timing.objects.filter(scene=scene, round__isnull=False).exclude(round=state.round)
    ended.update(deadline=None, round=None)
    waits = {wait.character_id: wait for wait in state.timed}
    gms_since = None
    for call in Call.objects.filter(scene=scene):
        if call.character_id is None:
            gms_since = call.began_at
        if (wait := waits.get(call.character_id)) and wait.key == call.key:
            del waits[call.character_id]
        else:
            _delete_reminders(scene, call.character_id)
            call.delete()
    for wait in waits.values():
        # A wait can return long after its post, as when a scene is reopened. Its clock restarts.
        began = wait.since if wait.since >= first - SLACK else last
        if wait.character is None and gms_since:
            began = gms_since  # or the table could tell when a private intention came and went
        Call.objects.create(scene=scene, character=wait.character, key=wait.key, began_at=began)
        just_asked = wait.reason == Reason.SENT_BACK and began == wait.since
        if not (just_asked or wait.reason == Reason.RESOLVE):  # which have their own notices
            _notify(scene, wait, Kind.AWAITED)
    return _as_gms_see_it(scene) if waits else state


def _delete_reminders(scene: Scene, character: int | None) -> None:
    chasing = Notice.objects.filter(kind__in=[Kind.AWAITED, Kind.REMINDER], scene=scene)
    chasing.filter(character=character).delete()


def _notify(scene: Scene, wait: Wait, kind: Notice.Kind) -> None:
    _delete_reminders(scene, wait.character_id)  # a reminder replaces the earlier notices
    if not wait.apparent:
        notifying.notify(
            notifying.members_playing(scene, wait.character), kind, scene, wait.character
        )


def _enforce_deadlines(scene: Scene, state: SceneWaits) -> bool:
    """Sends due reminders and enforces deadlines. Returns whether it moved on without anyone."""
    now, moved = timezone.now(), False
    calls = {call.character_id: call for call in Call.objects.filter(scene=scene)}
    for wait in state.timed:
        call, due = calls[wait.character_id], wait.due
        # A GM's deadline moves with each intention that they resolve. That needs no reminder.
        by_the_clock = call.next_at and call.next_at <= now
        at_work = wait.character is None and call.reminded_of and not by_the_clock
        call.next_at = None
        if due and due <= now:
            passes = call.missed != due and wait.can_pass and state.clock.enforced
            if passes and call.reminded_of != due:
                # They were never reminded, so remind them now and allow the usual time after that.
                later = now + max(due - state.clock.reminder(wait.since, due), SHORTEST_NOTICE)
                call.extended_to = call.reminded_of = call.next_at = later
                call.save()
                _notify(scene, wait, Kind.REMINDER)
                continue
            if passes:
                _move_on(scene, wait, state.round)
                moved = True
            elif call.reminded_of != due and not at_work:
                _notify(scene, wait, Kind.REMINDER)
            call.missed = call.reminded_of = due
        elif due:
            remind = state.clock.reminder(wait.since, due)
            if call.reminded_of != due and remind <= now:
                if not at_work:
                    _notify(scene, wait, Kind.REMINDER)
                call.reminded_of = due
            call.next_at = due if call.reminded_of == due else remind
        call.save()
    return moved


def _move_on(scene: Scene, wait: Wait, round: int | None) -> None:
    character = wait.character
    assert character is not None
    players = notifying.members_playing(scene, character)
    orders = StandingOrders.objects.filter(character=character).first()
    if orders and players:
        try:
            with transaction.atomic():
                post = passing.post_standing_orders(players[0], scene, orders, private=wait.private)
        except ActionError as refusal:
            logger.warning("Standing orders were refused, so the character passes: %s", refusal)
        else:
            notifying.notify(players, Kind.ORDERED, post, character)
            return
    passing.record(scene, wait, round, late=True)
    if not wait.apparent:
        notifying.notify(players, Kind.PASSED, scene, character)
