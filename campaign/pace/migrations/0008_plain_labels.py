from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pace", "0007_stored_summaries"),
    ]

    operations = [
        migrations.AlterField(
            model_name="preference",
            name="mail",
            field=models.CharField(
                choices=[
                    ("at_once", "Immediately"),
                    ("digest", "In a daily digest"),
                    ("off", "Never"),
                ],
                default="at_once",
                max_length=10,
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
                        "This webhook no longer exists in Discord. Create a new one, and paste it here.",
                    ),
                    ("moved", "The address redirects elsewhere, and Candil follows no redirect."),
                    ("restored", "The site was restored from a backup. Paste the webhook again."),
                    (
                        "left",
                        "The GM who connected this channel has left. Paste a new webhook to reconnect.",
                    ),
                    ("forbidden", "This site no longer allows webhooks to that host."),
                ],
                max_length=12,
            ),
        ),
    ]
