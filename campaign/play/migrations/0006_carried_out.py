"""On its own, since PostgreSQL cannot alter a table in the transaction that changed its rows."""

from typing import Any

from django.db import migrations

from campaign.play import old_declarations


def complete(apps: Any, schema_editor: Any) -> None:
    for campaign in apps.get_model("table", "Campaign")._base_manager.all():
        old_declarations.complete(apps, campaign)


class Migration(migrations.Migration):
    dependencies = [("play", "0005_declarations"), ("ledger", "0002_append_only")]

    operations = [migrations.RunPython(complete, migrations.RunPython.noop)]
