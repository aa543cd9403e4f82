from itertools import cycle
from typing import Any

from django.db import migrations

from campaign.table import colours


def hand_out(apps: Any, schema_editor: Any) -> None:
    campaigns = apps.get_model("table", "Campaign")._base_manager
    characters = apps.get_model("table", "Character")._base_manager
    keys = list(campaigns.order_by("pk").values_list("pk", flat=True))
    for key, accent in zip(keys, cycle(colours.Colour.values)):
        campaigns.filter(pk=key).update(accent=accent)
        colours.give_to_party(characters.filter(campaign=key))


class Migration(migrations.Migration):
    dependencies = [("table", "0007_colours")]

    operations = [migrations.RunPython(hand_out, migrations.RunPython.noop)]
