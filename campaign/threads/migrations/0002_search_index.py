from django.db import migrations

from campaign.threads.search import fulltext


class Migration(migrations.Migration):
    dependencies = [("threads", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: fulltext.install(editor.connection),
            lambda apps, editor: fulltext.remove(editor.connection),
        )
    ]
