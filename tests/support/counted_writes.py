"""Middleware for every test: it fails a form that writes without being counted."""

import re

from django.db import connection

WRITE = re.compile(r'\s*(?:INSERT.*? INTO|UPDATE|DELETE FROM) "(\w+)"')
# Reading and typing change these.
FREE = {"django_session", "threads_draft", "threads_readmark", "threads_flag"}
# They have limits of their own, or must work from a link in a mail whatever the limit.
OWN_LIMITS = ("account_", "setup", "demo_sign_in", "unsubscribe", "application")


def require_count(handler):
    def middleware(request):
        if request.method != "POST" or not request.user.is_authenticated:
            return handler(request)
        written = []

        def watch(execute, sql, *rest):
            if (write := WRITE.match(sql)) and write[1] not in FREE:
                written.append(write[1])
            return execute(sql, *rest)

        with connection.execute_wrapper(watch):
            response = handler(request)
        if written and not request.resolver_match.url_name.startswith(OWN_LIMITS):
            assert written[0] == "table_submission", f"{request.path} must call count_write first"
        return response

    return middleware
