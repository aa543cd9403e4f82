import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pace", "0004_restore_notices"),
        ("table", "0003_spectators"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="connected_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="table.member",
            ),
        ),
        migrations.AlterField(
            model_name="webhook",
            name="fault",
            field=models.CharField(
                blank=True,
                choices=[
                    ("unreachable", "Discord is not answering. Candil will keep trying."),
                    ("refused", "Discord refuses the posts. Candil will keep trying."),
                    (
                        "thread",
                        "The thread is locked, or is not in that channel. Unlock it, or name another.",
                    ),
                    (
                        "tag",
                        "The forum requires a tag on new threads. Turn that off, or name a thread.",
                    ),
                    (
                        "gone",
                        "Discord no longer knows this webhook. Make a new one, and paste it here.",
                    ),
                    ("moved", "The address redirects elsewhere, and Candil follows no redirect."),
                    ("restored", "The site was restored from a backup. Paste the webhook again."),
                    (
                        "left",
                        "The GM who connected this channel has left. Paste a webhook to go on.",
                    ),
                    ("forbidden", "This site no longer allows webhooks to that host."),
                ],
                max_length=12,
            ),
        ),
    ]
