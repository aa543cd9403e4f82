"""Middleware for health checks, oversized requests, compression and running behind a TLS proxy."""

import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from campaign.table import disk
from campaign.table.models import Campaign
from campaign.views.http import errors

Handler = Callable[[HttpRequest], HttpResponse]
HEALTH = ("/health", "/health/")
REFUSAL = "candil.refusal"  # in `request.META`: why the server kept only the start of the body
logger = logging.getLogger(__name__)


def _health_problem() -> str | None:
    if not disk.has_room():
        return (
            f"The data folder's disk is full: under {disk.MARGIN // 2**20} MB are free. "
            "Pages can be read, and changes are refused."
        )
    if disk.write_failed_lately():
        return "A change has just failed for lack of space: check the database's disk and TMPDIR."
    try:
        Campaign.objects.exists()
    except Error as error:
        logger.error("The database does not answer: %s", error)
        return "The database does not answer."
    return None


def health(handler: Handler) -> Handler:
    """Answers `/health` before the host check and HTTPS redirect, since probes use a bare IP.

    Redis and mail are not checked: pages work without them, and a restart would not fix them.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in HEALTH:
            return handler(request)
        text, status = (f"{fault}\n", 503) if (fault := _health_problem()) else ("ok\n", 200)
        return HttpResponse(text, "text/plain", status, headers={"Cache-Control": "no-store"})

    return middleware


def largest_request() -> int:
    """The size limit in bytes: an archive or an image, plus the rest of its form."""
    return int(settings.ARCHIVE_LIMIT + 2 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def reject_truncated(handler: Handler) -> Handler:
    """Refuses a request whose body the server had to cut short, before any view acts on it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            disk.adjust_reserve()
        match request.META.get(REFUSAL):
            case HTTPStatus.INSUFFICIENT_STORAGE:
                return errors.disk_full(request)
            case HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                return errors.too_large(request)
        return handler(request)

    return middleware


class CompressPages(GZipMiddleware):
    """Compresses HTML, unless another site chose the text in its URL. See SECURITY.md."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> Any:
        is_page = response.get("Content-Type", "").startswith("text/html")
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if not is_page or response.streaming or (is_foreign and request.GET.keys() - {"page"}):
            return response
        return super().process_response(request, response)


def behind_tls(handler: Handler) -> Handler:
    """With an https CANDIL_URL, a request came by HTTPS unless the proxy says that it did not.

    Candil itself only ever receives HTTP. If it redirected all that is not marked as HTTPS, a
    proxy that marks nothing would send browsers round in a loop.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT:
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return handler(request)

    return middleware
