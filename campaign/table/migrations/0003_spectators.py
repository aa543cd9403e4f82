from typing import Any

from django.db import migrations

from campaign.table import old_spectators


def release(apps: Any, schema_editor: Any) -> None:
    for campaign in apps.get_model("table", "Campaign")._base_manager.all():
        old_spectators.release_characters(apps, campaign)


class Migration(migrations.Migration):
    dependencies = [("table", "0002_changes")]

    operations = [migrations.RunPython(release, migrations.RunPython.noop)]
