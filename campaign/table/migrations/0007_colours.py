from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("table", "0006_recent_submissions"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="accent",
            field=models.CharField(
                choices=[
                    ("teal", "Teal"),
                    ("rose", "Rose"),
                    ("blue", "Blue"),
                    ("green", "Green"),
                    ("amber", "Amber"),
                    ("plum", "Plum"),
                    ("rust", "Rust"),
                    ("olive", "Olive"),
                    ("slate", "Slate"),
                ],
                default="amber",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="cover",
            field=models.UUIDField(null=True, unique=True),
        ),
        migrations.AddField(
            model_name="character",
            name="colour",
            field=models.CharField(
                blank=True,
                choices=[
                    ("teal", "Teal"),
                    ("rose", "Rose"),
                    ("blue", "Blue"),
                    ("green", "Green"),
                    ("amber", "Amber"),
                    ("plum", "Plum"),
                    ("rust", "Rust"),
                    ("olive", "Olive"),
                    ("slate", "Slate"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="theme",
            field=models.CharField(
                blank=True,
                choices=[("", "Same as this device"), ("light", "Light"), ("dark", "Dark")],
                max_length=5,
            ),
        ),
    ]
