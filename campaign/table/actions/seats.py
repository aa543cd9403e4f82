"""Fills, merges and vacates seats (`Member` rows). The caller holds the campaign's lock."""

from collections.abc import Callable
from typing import Any

from django.db import models
from django.utils import timezone

from campaign.table.actions import accounts, changes
from campaign.table.models import Application, Campaign, Character, Member, Role, User

_RANKS = (Role.SPECTATOR, Role.PLAYER, Role.GM)


def foreign_keys_to_member(on_delete: Callable[..., None]) -> list["models.ForeignKey[Any, Any]"]:
    """Every app's foreign keys to `Member` with this `on_delete`, so that none is forgotten."""
    return [
        relation.field
        for relation in Member._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is on_delete
    ]


def revoke_invitations_by(member: Member) -> None:
    """Revokes their invitations, which could give the GM role back to them or to a friend."""
    member.campaign.invitations.usable().filter(created_by=member).update(revoked_at=timezone.now())


def add_member(user: User, campaign: Campaign, role: str) -> Member:
    """Someone who has been a member gets their old seat back."""
    member = campaign.members.departed().filter(former_user=user).first()
    member = _occupy(member or Member(campaign=campaign), user, role)
    changes.record_seat_change(changes.Kind.JOINED, member, member)
    return member


def claim(user: User, unclaimed: Member) -> Member:
    """Gives an imported seat to the user.

    If they have or had a seat, the two are merged and the higher role is kept.
    """
    campaign = unclaimed.campaign
    accounts.remember_name(user, unclaimed.former_name)
    unclaimed.claims.usable().update(revoked_at=timezone.now())
    own = campaign.members.filter(user=user).first()
    if own is None and campaign.members.departed().filter(former_user=user).exists():
        own = add_member(user, campaign, unclaimed.role)
    # An archive stores a loan but not the absence behind it, so nothing else would end the loan.
    for character in unclaimed.characters.order_by("pk"):
        changes.set_stand_in(character, None, own or unclaimed)
    if own is None:
        changes.record_seat_change(changes.Kind.CLAIMED, unclaimed, unclaimed)
        return _occupy(unclaimed, user, unclaimed.role)
    for key in foreign_keys_to_member(models.PROTECT):
        key.model._base_manager.filter(**{key.name: unclaimed}).update(**{key.name: own})
    own.characters.filter(stand_in=own).update(stand_in=None)
    role = max(Role(own.role), Role(unclaimed.role), key=_RANKS.index)
    changes.record_seat_change(
        changes.Kind.CLAIMED if role == own.role else changes.Kind.ROLE, own, own
    )
    set_role(own, role, own)
    unclaimed.former_user, unclaimed.merged_into, unclaimed.left_at = user, own, timezone.now()
    unclaimed.save(update_fields=["former_user", "merged_into", "left_at"])
    return own


def _occupy(member: Member, user: User, role: str) -> Member:
    member.user, member.role = user, role
    member.former_user, member.former_name, member.left_at = None, "", None
    member.save()
    if role != Role.SPECTATOR:
        _take_back_characters(member)
    waiting = user.applications.waiting().filter(campaign=member.campaign)
    waiting.update(state=Application.State.ACCEPTED, answered_at=timezone.now())
    return member


def _give_up_characters(member: Member, by: Member) -> None:
    """Leaves their characters to the GMs, and ends every loan to or from them."""
    changes.end_loans_to(member, by)
    member.left_behind.add(*member.characters.all())
    member.characters.filter(status=Character.Status.SUBMITTED).update(
        status=Character.Status.DRAFT
    )
    for character in member.characters.order_by("pk"):
        changes.set_player(character, None, by)


def _take_back_characters(member: Member) -> None:
    member.left_behind.filter(player=None).update(player=member)
    member.left_behind.clear()


def set_role(member: Member, role: str, by: Member) -> None:
    """A spectator loses their characters, and with them all that those characters can see."""
    member.role = role
    member.save(update_fields=["role"])
    if role == Role.SPECTATOR:
        _give_up_characters(member, by)
    else:
        _take_back_characters(member)


def vacate(member: Member, by: Member) -> None:
    """Removes the user from the seat, which ends their access."""
    assert member.user is not None
    revoke_invitations_by(member)
    changes.record_seat_change(changes.Kind.LEFT, member, by)
    _give_up_characters(member, by)
    member.former_user, member.former_name = member.user, member.user.name
    member.user, member.left_at = None, timezone.now()
    member.save(update_fields=["user", "former_user", "former_name", "left_at"])
