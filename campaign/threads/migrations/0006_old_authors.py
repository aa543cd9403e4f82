"""On its own, since PostgreSQL cannot alter a table in the transaction that changed its rows."""

from typing import Any

from django.db import migrations

from campaign.threads import old_authors


def complete(apps: Any, schema_editor: Any) -> None:
    for campaign in apps.get_model("table", "Campaign")._base_manager.all():
        old_authors.complete(apps, campaign)


class Migration(migrations.Migration):
    dependencies = [("threads", "0005_written_as_gm")]

    operations = [migrations.RunPython(complete, migrations.RunPython.noop)]
