from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

Handler = Callable[[HttpRequest], HttpResponseBase]


def prefer_the_profile(handler: Handler) -> Handler:
    """Middleware. The browser's language stands unless the reader has chosen one."""

    def handle(request: HttpRequest) -> HttpResponseBase:
        if language := getattr(request.user, "language", ""):
            translation.activate(language)
        return handler(request)

    return handle
