from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("table", "0003_spectators"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="campaign",
            name="stamp",
        ),
    ]
