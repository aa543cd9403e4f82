"""On its own, since PostgreSQL cannot alter a table in the transaction that changed its rows."""

from typing import Any

from django.db import migrations


def credit_webhooks(apps: Any, schema_editor: Any) -> None:
    """Nothing says who connected one. If it may be a GM who has left, it is taken to be."""
    database = schema_editor.connection.alias
    gms = apps.get_model("table", "Member").objects.using(database).filter(role="gm")
    for webhook in apps.get_model("pace", "Webhook").objects.using(database):
        own = gms.filter(campaign=webhook.campaign_id, merged_into=None).order_by("pk")
        gone, seated = own.filter(former_user__isnull=False), own.filter(user__isnull=False)
        webhook.connected_by = gone.first() or seated.first()
        webhook.save(update_fields=["connected_by"])


class Migration(migrations.Migration):
    dependencies = [("pace", "0005_webhook_connected_by")]

    operations = [migrations.RunPython(credit_webhooks, migrations.RunPython.noop)]
