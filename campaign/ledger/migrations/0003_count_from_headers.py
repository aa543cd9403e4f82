"""The hidden rolls around an opened one are now counted from the headers."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_append_only")]

    operations = [
        # With a default, the column can be put back in a table that has rows.
        migrations.AlterField("opening", "around", models.PositiveIntegerField(default=0)),
        migrations.RemoveField("opening", "around"),
    ]
