"""Middleware for what stands in front of the site: a proxy, and whatever watches its health."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse

from campaign.table.models import Campaign

Handler = Callable[[HttpRequest], HttpResponse]
HEALTH = ("/health", "/health/")
logger = logging.getLogger(__name__)


def health(handler: Handler) -> Handler:
    """Ahead of the host check and the redirect to HTTPS, since a probe comes by plain IP address.

    Redis and mail are left out: pages work without them, and restarting would not mend them.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in HEALTH:
            return handler(request)
        text, status = "ok\n", 200
        try:
            Campaign.objects.exists()
        except Error as error:
            logger.error("The database does not answer: %s", error)
            text, status = "The database does not answer.\n", 503
        return HttpResponse(text, "text/plain", status, headers={"Cache-Control": "no-store"})

    return middleware


def behind_tls(handler: Handler) -> Handler:
    """With an https CANDIL_URL, a request came by HTTPS unless the proxy says that it did not.

    Candil itself only ever hears HTTP. Were it to redirect whatever is not marked as HTTPS, a
    proxy that marks nothing would send browsers round in a loop.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT:
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return handler(request)

    return middleware
