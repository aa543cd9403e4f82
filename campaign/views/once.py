"""A form that is sent twice acts once.

The one-time key counts together with the form's content: someone who goes back and sends other
words under an old key means them, and they are not thrown away.
"""

import hashlib
import json
from collections.abc import Callable

from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from campaign.table.models import Submission, User

FIELD = "once"


def _digest(request: HttpRequest) -> str | None:
    if not (request.POST.get(FIELD) and request.user.is_authenticated):
        return None
    content = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    return hashlib.sha256(json.dumps([request.user.pk, request.path, content]).encode()).hexdigest()


def repeated(request: HttpRequest) -> HttpResponse | None:
    """The first answer again, if this very form has been acted on."""
    digest = _digest(request)
    earlier = Submission.objects.filter(digest=digest).first() if digest else None
    return HttpResponseRedirect(earlier.location) if earlier else None


def act(request: HttpRequest, action: Callable[[], str]) -> HttpResponse:
    """Runs the action, which returns where to go next, and spends the key with it."""
    digest, user = _digest(request), request.user
    with transaction.atomic():
        if digest is None or not isinstance(user, User):
            return HttpResponseRedirect(action())
        try:
            # A twin in flight waits here until the first has committed or given up.
            with transaction.atomic():
                submission = Submission.objects.create(digest=digest, user=user)
        except IntegrityError:
            return HttpResponseRedirect(Submission.objects.get(digest=digest).location)
        submission.location = action()
        submission.save(update_fields=["location"])
    return HttpResponseRedirect(submission.location)


def then(request: HttpRequest, action: Callable[[], object], location: str) -> HttpResponse:
    """As `act`, where the next page is known beforehand."""

    def go() -> str:
        action()
        return location

    return act(request, go)
