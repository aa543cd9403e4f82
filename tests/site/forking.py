"""Runs `candil` in a fork of a process that has imported its libraries, which is most of a start.

Settings, apps, the command line and the exit status are as in any other process.
"""

import gc
import io
import multiprocessing.connection
import os
import sys
import threading

LIBRARIES = [
    "asyncio",
    "django.contrib.auth.hashers",
    "django.core.handlers.wsgi",
    "django.core.mail",
    "django.core.management.commands.migrate",
    "django.db.backends.sqlite3.base",
    "django.views.generic",
    "django_stubs_ext",
    "environ",
    "factory",
    "gunicorn.app.base",
    "markdown_it",
    "msgspec",
    "nh3",
    "openpyxl",
    "PIL.Image",
    "rules.d100.replay",
    "rules.two_d20.replay",
    "time_machine",
    "urllib3",
    "uvicorn_worker",
    __name__,
]
CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(LIBRARIES)
REAPING = threading.Lock()  # an exit status can be read once, and each start looks for them all


def _run(arguments, environment, folder, said, output, errors):
    gc.freeze()  # a collection would copy every page of the libraries
    from django.conf import settings
    from django.db import connections

    from candil.cli import main

    for descriptor, path in ((1, output), (2, errors)):
        with path.open("a") as file:
            os.dup2(file.fileno(), descriptor)
    assert not settings.configured, "One of LIBRARIES reads a setting as it is imported."
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.stdin = io.StringIO(said)
    try:
        main(arguments)
    finally:
        if settings.configured:
            connections.close_all()  # a fork runs no exit handlers


class Fork:
    """Has the methods of `subprocess.Popen` that the tests use. Its output goes to two files."""

    def __init__(self, *arguments):
        self.process = CONTEXT.Process(target=_run, args=arguments)
        with REAPING:
            self.process.start()
        self.terminate = self.process.terminate

    def poll(self):
        with REAPING:
            return self.process.exitcode

    def wait(self, timeout):
        assert multiprocessing.connection.wait([self.process.sentinel], timeout), "It never ended."
        return self.poll()
