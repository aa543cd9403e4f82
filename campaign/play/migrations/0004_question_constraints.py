from django.db import migrations, models
from django.db.models import Q


class Migration(migrations.Migration):
    dependencies = [("play", "0003_complete_questions")]

    operations = [
        migrations.AddConstraint(
            "question",
            models.UniqueConstraint(
                fields=["character", "kind"],
                condition=Q(closed_at=None, asked_at__isnull=False),
                name="one_question_of_a_kind_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            "question",
            models.CheckConstraint(
                condition=Q(closed_at=None, answered_by=None, reason="")
                | Q(closed_at__isnull=False, answered_by__isnull=False, reason="")
                | (Q(closed_at__isnull=False, answered_by=None) & ~Q(reason="")),
                name="a_question_is_open_answered_or_closed",
            ),
        ),
    ]
