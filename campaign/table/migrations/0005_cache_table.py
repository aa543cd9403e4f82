from typing import Any

from django.core.management import call_command
from django.db import migrations


def create(apps: Any, schema_editor: Any) -> None:
    call_command("createcachetable", "django_cache", database=schema_editor.connection.alias)


class Migration(migrations.Migration):
    dependencies = [("table", "0004_drop_stamp")]

    operations = [migrations.RunPython(create, migrations.RunPython.noop)]
