"""The campaign as a book: the options page, and the EPUB and HTML downloads."""

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header

from campaign.archive.book import epub, printable
from campaign.archive.book.edition import Edition
from campaign.table.models import Viewer
from campaign.views.forms.common import client_ip_key, origin
from campaign.views.http import rate_limit
from campaign.views.http.access import for_campaign
from campaign.views.http.streaming import localised

BOOKS_A_MINUTE = 6  # each takes seconds to write
_DEFAULT_OPTIONS = ("rolls", "private")
_FORMATS = {
    "epub": (epub.chunks, epub.MEDIA_TYPE),
    "html": (printable.chunks, printable.MEDIA_TYPE),
}


def _rate_limit_key(request: HttpRequest) -> str:
    return str(request.user.pk or client_ip_key(request))


@for_campaign("readers")
def book(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    asked = request.GET
    if (suffix := asked.get("format", "")) not in _FORMATS:
        return render(request, "archive/book.html", {"viewer": viewer, "asked": _DEFAULT_OPTIONS})
    if request.method != "HEAD" and not rate_limit.try_consume(
        f"{_rate_limit_key(request)}/book", BOOKS_A_MINUTE
    ):
        context = {"viewer": viewer, "limit": BOOKS_A_MINUTE, "asked": asked}
        refusal = render(request, "archive/book.html", context, status=429)
        refusal["Retry-After"] = str(rate_limit.WINDOW)
        return refusal
    reader = viewer if "private" in asked else Viewer(viewer.campaign, None)
    edition = Edition(reader, origin(request), rolls="rolls" in asked, notes="notes" in asked)
    write, media_type = _FORMATS[suffix]
    chunks = localised(write(edition))
    response = StreamingHttpResponse(() if request.method == "HEAD" else chunks, media_type)
    name = f"{viewer.campaign.slug}{'-gm-only' if reader.is_gm else ''}.{suffix}"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
