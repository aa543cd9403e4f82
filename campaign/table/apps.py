from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def _without_jit(connection: Any, **_signal: object) -> None:
    """Where one scene is far longer than the rest, PostgreSQL expects its page to be huge too.

    It would then spend longer on compiling the query than a whole page takes. This is not a
    parameter of the connection, since a pooler may refuse those.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off", prepare=False)


class TableConfig(AppConfig):
    name = "campaign.table"

    def ready(self) -> None:
        connection_created.connect(_without_jit)
