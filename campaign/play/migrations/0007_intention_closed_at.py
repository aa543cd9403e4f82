from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0006_carried_out")]

    operations = [
        migrations.AddField("intention", "closed_at", models.DateTimeField(null=True)),
    ]
