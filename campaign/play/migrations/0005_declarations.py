from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0004_question_constraints")]

    operations = [
        migrations.AddField(
            model_name="intention", name="carried_out", field=models.JSONField(default=dict)
        ),
        migrations.AddField(
            model_name="intention",
            name="closure",
            field=models.CharField(
                blank=True,
                choices=[
                    (
                        "encounter",
                        "Not carried out in full: the encounter was over for this character.",
                    ),
                    ("retired", "Not carried out in full: the character was out of play."),
                    ("gm", "The GM closed this without carrying it out in full."),
                ],
                default="",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="intention",
            name="state",
            field=models.CharField(
                choices=[
                    ("pending", "Waiting for the GM"),
                    ("sent_back", "Sent back with a question"),
                    ("withdrawn", "Withdrawn"),
                    ("closed", "Closed"),
                    ("resolving", "Being resolved"),
                    ("resolved", "Resolved"),
                ],
                default="pending",
                max_length=10,
            ),
        ),
    ]
