"""Mail about an account may reach a mistyped address, so it says nothing of any campaign."""

import re
from pathlib import Path

import pytest
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import mail
from django.test.signals import template_rendered

from campaign.pace import mailing
from campaign.table.models import Character
from campaign.threads.models import Scene
from tests.secrecy.planted import Planted
from tests.site.test_account_mail import NEW_PASSWORD, ask_for_reset, ask_to_change, confirm
from tests.support.visitor import Visitor

pytestmark = pytest.mark.django_db

MESSAGES = {
    path.name for path in Path(settings.ASSETS).glob("templates/account/email/*_message.txt")
}


@pytest.fixture
def used():
    """The file names of the templates that have been rendered."""
    names = set()

    def note(template, **_signal):
        names.add(str(template.name).rpartition("/")[2])

    template_rendered.connect(note)
    yield names
    template_rendered.disconnect(note)


def last_link():
    mailing.send_account_mail()
    return re.search(r"(?m)^http://[^/]+(/\S+)", mail.outbox[-1].body)[1]


def test_no_account_mail_names_anything_of_a_campaign_even_to_its_gm(dice, used):
    world = Planted(dice)
    user = world.gm.user
    gm = world.browser("gm")
    confirm(ask_to_change(gm, email="first@example.org")).press("Keep current address")
    ask_to_change(gm, email="second@example.org")
    gm.get(last_link())
    change = NEW_PASSWORD | {"oldpassword": "a long password"}
    gm.get("/accounts/password/change/").press("Save password", change)
    ask_for_reset("second@example.org")
    Visitor().get(last_link()).press("Save password", NEW_PASSWORD)
    EmailAddress.objects.filter(user=user).update(verified=False)
    ask_for_reset("second@example.org")
    user.refresh_from_db()
    user.set_unusable_password()
    user.save()
    Visitor(user).get("/accounts/password/set/").press("Save password", NEW_PASSWORD)
    mailing.send_account_mail()

    assert MESSAGES - used == set()
    sent = "\n".join(f"{letter.subject}\n{letter.body}" for letter in mail.outbox)
    names = [
        world.campaign.name,
        world.campaign.slug,
        *Scene.objects.values_list("title", flat=True),
    ]
    names += [character.name for character in Character.objects.all()]
    names += [mark for marks in world.marks().values() for mark in marks if len(mark) > 3]
    assert [name for name in names if name in sent] == []
