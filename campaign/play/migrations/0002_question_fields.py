import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0001_initial"), ("table", "0001_initial")]

    operations = [
        migrations.AddField(
            "question",
            "answered_by",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="table.member",
            ),
        ),
        migrations.AddField("question", "asked_at", models.DateTimeField(null=True)),
        migrations.AddField("question", "for_gms", models.BooleanField(default=False)),
        migrations.AddField("question", "kind", models.CharField(default="", max_length=30)),
        migrations.AddField(
            "question", "reason", models.CharField(blank=True, default="", max_length=30)
        ),
    ]
