from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pace", "0003_deliveries_and_outages"),
    ]

    operations = [
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("sent_back", "Sent Back"),
                    ("resolved", "Resolved"),
                    ("ordered", "Ordered"),
                    ("passed", "Passed"),
                    ("reminder", "Reminder"),
                    ("nudge", "Nudge"),
                    ("declared", "Declared"),
                    ("mentioned", "Mentioned"),
                    ("lent", "Lent"),
                    ("applied", "Applied"),
                    ("accepted", "Accepted"),
                    ("submitted", "Submitted"),
                    ("returned", "Returned"),
                    ("approved", "Approved"),
                    ("awaited", "Awaited"),
                    ("revealed", "Revealed"),
                    ("removed", "Removed"),
                    ("declined", "Declined"),
                    ("role", "Role"),
                    ("handed", "Handed"),
                    ("taken", "Taken"),
                    ("unattended", "Unattended"),
                    ("loan_ended", "Loan Ended"),
                    ("new_gm", "New Gm"),
                    ("left", "Left"),
                    ("restored", "Restored"),
                    ("discord", "Discord"),
                ],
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
                        "Discord no longer knows this webhook. Make a new one, and paste it here.",
                    ),
                    ("moved", "The address redirects elsewhere, and Candil follows no redirect."),
                    ("restored", "The site was restored from a backup. Paste the webhook again."),
                    ("forbidden", "This site no longer allows webhooks to that host."),
                ],
                max_length=12,
            ),
        ),
    ]
