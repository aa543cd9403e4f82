from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("table", "0005_cache_table"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="as_gm",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["user", "created_at"], name="recent_submissions"),
        ),
    ]
