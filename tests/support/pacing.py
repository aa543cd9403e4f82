"""Moves a campaign on, as its members and the background work would."""

from datetime import UTC, datetime

import pytest
from django.core import mail
from django.db import OperationalError, connection, transaction

from campaign.pace import discord, dispatch, mailing
from campaign.pace.waits import waits_in
from campaign.play.actions import posting, resolving
from campaign.table.models import Viewer
from campaign.threads.models import EVERYONE, Voice

START = datetime(2026, 6, 1, 12, tzinfo=UTC)


def tick():
    """Returns the mail that went out."""
    mail.outbox.clear()
    dispatch.run()
    mailing.run()
    mailing.send_account_mail()
    discord.run()
    return list(mail.outbox)


def run_out(later, **span):
    """Lets that time pass with background work running, so that reminders go out before its end."""
    later(**span)
    later(seconds=-1)
    tick()
    later(seconds=1)


def subjects(letters):
    """Each as `name: headline`."""
    return sorted(
        f"{m.to[0].partition('@')[0]}: {m.subject.removeprefix('[Candil] ').partition(' · ')[0]}"
        for m in letters
    )


def body_for(name, letters):
    [letter] = [each for each in letters if each.to == [f"{name}@example.org"]]
    return letter.body


def state(cast, role="spectator", scene=None):
    scene = scene or cast.scene
    scene.refresh_from_db()
    return waits_in(Viewer.of(getattr(cast, role)), scene)


def awaited(cast, role="spectator", scene=None):
    return [str(wait.character or "GM") for wait in state(cast, role, scene).waits]


def narrate(cast, text="The wind turns.", circle=EVERYONE, scene=None):
    return posting.publish(cast.gm, scene or cast.scene, text, Voice.NARRATOR, circle=circle)


def say(cast, character, text="A nod.", circle=EVERYONE, scene=None):
    return posting.publish(character.player, scene or cast.scene, text, character, circle=circle)


def resolve(cast, intention, narration="It gives."):
    intention.refresh_from_db()
    return resolving.finish(cast.gm, resolving.ResolutionTarget.of(intention), narration)


def fails_unable_to_write(job):
    """As on a full disk."""

    def read_only(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with (
        pytest.raises(OperationalError),
        transaction.atomic(),
        connection.execute_wrapper(read_only),
    ):
        job()
