"""Error pages. Each hands back the prose that came with the request, so that none is lost."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

PROSE = (
    "title",
    "body",
    "narration",
    "intention",
    "question",
    "answer",
    "note",
    "description",
    "gear",
    "reason",
)


def _context(request: HttpRequest, title: str, message: str) -> dict[str, object]:
    typed = [text for name in PROSE if (text := request.POST.get(name, "").strip())]
    return {"title": title, "message": message, "typed": typed}


def _page(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    return render(request, "errors/error.html", _context(request, title, message), status=status)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    if request.method == "POST" and not request.user.is_authenticated:
        return signed_out(request, status=404)
    message = _("This page does not exist, or it is not open to you.")
    return _page(request, 404, _("Nothing here"), message)


def signed_out(request: HttpRequest, status: int = 403) -> HttpResponse:
    message = _("Nothing was saved. Sign in, then send it again.")
    return _page(request, status, _("You are not signed in"), message)


def refused(request: HttpRequest, cause: str) -> HttpResponse:
    return _page(request, 409, _("That could not be done"), cause)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _(
        "Nothing was saved. You may have signed in again since opening the page, or cookies may "
        "be blocked. Reload the page and send it again."
    )
    return _page(request, 403, _("That form has expired"), message)


def server_error(request: HttpRequest) -> HttpResponse:
    # Rendered without the request: the database may be what failed.
    message = _("The fault is the server’s. Check whether it went through before sending it again.")
    context = _context(request, _("Something broke"), message)
    return HttpResponse(render_to_string("errors/error.html", context), status=500)
