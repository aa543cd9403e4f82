from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def utf8_only(handler: Handler) -> Handler:
    """Ignores the charset that a request names. Some decode to text that cannot be stored."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.encoding = "utf-8"
        return handler(request)

    return middleware
