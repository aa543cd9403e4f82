"""Answering without writing: a pass, or standing orders."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.pace.models import StandingOrders
from campaign.pace.waits import Wait, waiting
from campaign.play.actions import posting
from campaign.play.models import Pass
from campaign.table.actions.members import take_seat
from campaign.table.models import Character, Member, Viewer
from campaign.table.refusal import Refused
from campaign.threads import passages
from campaign.threads.actions import events
from campaign.threads.models import EVERYONE, Circle, Post, Scene


def _require_in_hand(member: Member, character: Character) -> None:
    take_seat(member)
    character.refresh_from_db()
    if not (member.is_gm or character.played_by(member)):
        raise Refused(_("You do not play %(name)s.") % {"name": character.name})


@transaction.atomic
def pass_turn(member: Member, scene: Scene, character: Character, key: str | None = None) -> None:
    """`key` names the wait that the member saw, so that a stale page cannot pass on a newer one."""
    _require_in_hand(member, character)
    scene.refresh_from_db(fields=["closed_at", "last_position"])
    state = waiting(Viewer.of(member), scene)
    wait = state.of(character)
    if wait is None or not wait.can_pass:
        raise Refused(_("%(name)s has nothing to pass on now.") % {"name": character.name})
    if key is not None and key != wait.key:
        raise Refused(_("The scene has moved on since you loaded it. Read it, and then decide."))
    record(scene, wait, state.round)


def record(scene: Scene, wait: Wait, round: int | None, *, late: bool = False) -> None:
    """The caller holds the campaign's lock."""
    position = Scene.objects.values_list("last_position", flat=True).get(pk=scene.pk)
    Pass.objects.update_or_create(
        scene=scene,
        character=wait.character,
        private=wait.private,
        defaults={"position": position, "round": round, "late": late, "created_at": timezone.now()},
    )
    events.record(events.Kind.MOVED, scene)


def enter_orders(player: Member, scene: Scene, orders: StandingOrders, *, private: bool) -> Post:
    """Posts standing orders as an intention, which only a GM rolls. The caller holds the lock."""
    circle = Circle.of(orders.character) if private else EVERYONE
    declaration = posting.Declaration(orders.text, standing=True)
    return posting.publish(player, scene, "", orders.character, declaration, circle)


@transaction.atomic
def leave_orders(member: Member, character: Character, text: str) -> None:
    _require_in_hand(member, character)
    passages.refuse_in(text)
    if text:
        StandingOrders.objects.update_or_create(character=character, defaults={"text": text})
    else:
        StandingOrders.objects.filter(character=character).delete()
