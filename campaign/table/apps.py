from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def _without_jit(connection: Any, **_signal: object) -> None:
    """Turns off PostgreSQL's JIT, which one very long scene would trigger for a page of posts.

    Compiling the query then takes longer than a whole page. This is not a connection parameter,
    since a pooler may refuse those.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")


class TableConfig(AppConfig):
    name = "campaign.table"

    def ready(self) -> None:
        connection_created.connect(_without_jit)
