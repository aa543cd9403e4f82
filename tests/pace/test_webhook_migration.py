import pytest
from django.core.management import call_command

from campaign.pace.models import Webhook
from campaign.play.actions import departures
from campaign.table.models import Role
from tests.support.cast import Cast


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("role", "credited"), [(Role.GM, "gm"), (None, "gm"), (Role.PLAYER, "ben")]
)
def test_an_older_webhook_is_a_departed_gms_or_else_the_first_gms(role, credited):
    cast = Cast()
    Webhook.objects.create(campaign=cast.campaign, url="https://discord.example/", language="en")
    departures.hand_over(cast.gm, cast.ben, role)
    try:
        call_command("migrate", "pace", "0004", verbosity=0)
    finally:
        call_command("migrate", verbosity=0)
    assert Webhook.objects.get().connected_by == getattr(cast, credited)
