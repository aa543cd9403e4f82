"""Applying to a campaign, and checking on the application."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from campaign.table.actions import applications, members
from campaign.table.errors import ActionError
from campaign.table.models import Application, Campaign, Listing, User, Viewer
from campaign.table.models.applications import ApplicationQuerySet
from campaign.table.models.campaigns import new_token
from campaign.views.forms.common import NameForm, client_ip_key, origin, post_data, submit
from campaign.views.http import errors, idempotency
from campaign.views.http.access import for_campaign
from rules.plug.fields import ProseField

SESSION_KEY = "applications"
GUESTS_AN_HOUR = 5  # from one network address


class ApplicationForm(forms.Form):
    words = ProseField(
        label=_("Your message to the GM"),
        help_text=_("Who you would like to play, and how often you can post. Only GMs read it."),
        max_length=5000,
        widget=forms.Textarea(attrs={"rows": 7, "class": "prose-input"}),
    )


class GuestForm(NameForm, ApplicationForm):
    pass


def own_applications(request: HttpRequest) -> ApplicationQuerySet:
    """The user's applications and those that this browser sent as a guest, newest first."""
    own = Q(user=None, token__in=request.session.get(SESSION_KEY, []))
    if isinstance(request.user, User):
        own |= Q(user=request.user)
    return Application.objects.filter(own).order_by("-pk")


def applications_here(request: HttpRequest, viewer: Viewer) -> ApplicationQuerySet:
    if viewer.is_view_as and viewer.member:
        return viewer.campaign.applications.filter(user=viewer.member.user).order_by("-pk")
    return own_applications(request).filter(campaign=viewer.campaign)


def _as_guest(request: HttpRequest, campaign: Campaign, data: dict[str, Any]) -> Application:
    # `idempotency` needs an account, so a form sent twice yields the same token instead.
    form = [request.POST.get(idempotency.FIELD) or new_token(), request.META.get("CSRF_COOKIE")]
    token = salted_hmac(
        "application", repr([form, campaign.pk, data]), algorithm="sha256"
    ).hexdigest()[:40]
    counter = client_ip_key(request)
    fresh = not campaign.applications.filter(token=token).exists()
    count = cache.get(counter, 0)
    if fresh and count >= GUESTS_AN_HOUR:
        raise ActionError(
            gettext("Without an account you can send %(limit)s applications an hour. Try later.")
            % {"limit": GUESTS_AN_HOUR}
        )
    application = applications.apply_as_guest(campaign, data["name"], data["words"], token)
    cache.set(counter, count + fresh, 3600)
    request.session[SESSION_KEY] = [*request.session.get(SESSION_KEY, [])[-20:], token]
    return application


@for_campaign("readers")
def apply(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    user = request.user if isinstance(request.user, User) else None
    if viewer.member:
        user = viewer.member.user  # not the request's, under “View as”
    waiting = applications_here(request, viewer).waiting().first()
    if waiting and request.method != "POST":
        return redirect(waiting)

    def act(data: dict[str, Any]) -> str:
        if user:
            application = applications.apply(user, campaign, data["words"])
        else:
            application = _as_guest(request, campaign, data)
        return application.get_absolute_url()

    form = (ApplicationForm if user else GuestForm)(post_data(request))
    context = {
        "viewer": viewer,
        "form": form,
        "listing": Listing.objects.recruiting().filter(campaign=campaign).first(),
        "obstacle": applications.why_cannot_apply(campaign, user),
        "open_signup": settings.OPEN_SIGNUP,
    }
    return submit(request, form, act) or render(request, "members/apply.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def application_status(request: HttpRequest, token: str) -> HttpResponse:
    """The applicant's status page. It works even if they can no longer read the campaign."""
    application = get_object_or_404(Application, token=token)
    if application.user and application.user != request.user:
        if request.user.is_authenticated:
            raise Http404
        return redirect_to_login(request.path)
    if request.method == "POST":
        try:
            if application.state != Application.State.WITHDRAWN:
                applications.withdraw(application)
        except ActionError as refusal:
            return errors.refused(request, str(refusal))
        messages.success(request, gettext("Application withdrawn."))
        return redirect(application)
    promised = application.user is None and application.state == Application.State.ACCEPTED
    invitation = application.invitation if promised else None
    context = {
        "application": application,
        "address": origin(request) + request.path,
        "invitation": invitation,
        "lapsed": promised and (invitation is None or members.invitation_error(invitation)),
        "readable": Campaign.objects.readable_by(request.user).contains(application.campaign),
    }
    return render(request, "members/application.html", context)
