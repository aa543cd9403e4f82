"""A declaration in an unfinished post counts as carried out if an entry there names its character.

That is when the desk used to stop offering it. A halted d100 round keeps its orders in the stage.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Exists, OuterRef


def mark(apps: Apps, _editor: object) -> None:
    named = apps.get_model("ledger", "Mention").objects.filter(
        entry__post=OuterRef("resolution__post"), character=OuterRef("character")
    )
    resolving = apps.get_model("play", "Intention").objects.filter(Exists(named), state="resolving")
    resolving.update(carried_out={"action": None, "move": None})


class Migration(migrations.Migration):
    dependencies = [("play", "0005_declarations"), ("ledger", "0002_append_only")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
