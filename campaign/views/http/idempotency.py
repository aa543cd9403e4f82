"""Makes a form that is submitted twice act once.

The idempotency key is hashed together with the form's content, so a user who goes back and submits
different text under an old key does not lose it.
"""

import hashlib
import json
import secrets
from collections.abc import Callable

from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import escape

from campaign.table.models import Submission, User
from campaign.views.composer import text_drafts

FIELD = "once"


def hidden_fields(token: str) -> str:
    """The CSRF token and a new idempotency key, as hidden fields."""
    return (
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{escape(token)}">'
        f'<input type="hidden" name="{FIELD}" value="{secrets.token_urlsafe(16)}">'
    )


def _digest(request: HttpRequest) -> str | None:
    if not (request.POST.get(FIELD) and request.user.is_authenticated):
        return None
    content = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    return hashlib.sha256(json.dumps([request.user.pk, request.path, content]).encode()).hexdigest()


def _locations(digest: str) -> list[str]:
    return list(Submission.objects.filter(digest=digest).values_list("location", flat=True))


def previous_response(request: HttpRequest) -> HttpResponse | None:
    """The original redirect, if this exact submission has already been handled."""
    digest = _digest(request)
    earlier = _locations(digest) if digest else []
    return HttpResponseRedirect(earlier[0]) if earlier else None


def run_once(request: HttpRequest, action: Callable[[], str]) -> HttpResponse:
    """Runs the action and redirects to the URL that it returns.

    The same transaction records the idempotency key and clears the form's drafts.
    """
    digest, user = _digest(request), request.user
    if digest is None or not isinstance(user, User):
        with transaction.atomic():
            return HttpResponseRedirect(action())
    submission = Submission(digest=digest, user_id=user.pk)
    try:
        with transaction.atomic():
            # A concurrent duplicate blocks here until the first commits or rolls back.
            submission.save()
            submission.location = action()
            submission.save(update_fields=["location"])
            text_drafts.clear_submitted(request, user)
    except IntegrityError:
        if submission.pk:
            raise
        [submission.location] = _locations(digest)
    return HttpResponseRedirect(submission.location)


def run_once_and_go(
    request: HttpRequest, action: Callable[[], object], location: str
) -> HttpResponse:
    """Like `act`, for a redirect URL that is known beforehand."""

    def go() -> str:
        action()
        return location

    return run_once(request, go)
