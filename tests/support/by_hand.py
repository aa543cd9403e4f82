"""A test that changes rows itself stands for an operator, whose changes show within minutes.

Here they show at once. Whatever the product writes gets no such help, and must take the lock.
"""

import inspect
from pathlib import Path

from django.db import connection
from django.db.backends.signals import connection_created

from campaign.views.scenes.page_cache import shelf

ROOT = Path(__file__).resolve().parents[2]
TESTS = f"{ROOT / 'tests'}/"
OURS = (TESTS, *(f"{ROOT / name}/" for name in ("campaign", "candil", "sheets")))


def _author():
    frame = inspect.currentframe()
    while frame := frame.f_back:
        if (file := frame.f_code.co_filename).startswith(OURS) and file != __file__:
            return file
    return ""


def _watch(execute, sql, *rest):
    result = execute(sql, *rest)
    changes = str(sql).startswith(("INSERT", "UPDATE", "DELETE"))
    signs_in = '"django_session"' in str(sql) or '"last_login"' in str(sql)
    if changes and not signs_in and _author().startswith(TESTS):
        shelf.clear()
    return result


def _install(connection, **_signal):
    if _watch not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _watch)


def watch():
    _install(connection)
    connection_created.connect(_install)
