"""Who may sign up, the first administrator, and one's own account."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import SignupForm
from allauth.account.utils import complete_signup
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from campaign.table.actions import accounts, members
from campaign.table.models import Invitation, User
from campaign.table.refusal import Refused
from campaign.views.forms import NameForm, sent, submit
from campaign.views.gates import signed_in

INVITATION = "invitation"
logger = logging.getLogger(__name__)


def held_invitation(request: HttpRequest) -> Invitation | None:
    return Invitation.objects.usable().filter(token=request.session.get(INVITATION, "")).first()


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        if held_invitation(request):
            return True
        return settings.OPEN_SIGNUP and accounts.has_administrator()

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        return str(getattr(request, "joined", None) or reverse("home"))

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """Signing up by invitation takes the seat, so that a single-use link makes one account."""
        super().save_user(request, user, form, commit)
        if invitation := held_invitation(request):
            try:
                member = members.join(user, invitation)
            except Refused as refusal:
                messages.error(request, str(refusal))
            else:
                vars(request)["joined"] = member.campaign.get_absolute_url()
        return user

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("Could not send mail")
            messages.error(
                self.request, _("The site could not send mail just now. Try again later.")
            )


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_setup_token(token):
        raise Http404
    form = SignupForm(sent(request))
    if form.is_valid():
        try:
            with transaction.atomic():
                user, response = form.try_save(request)
                if response is None:
                    accounts.make_first_administrator(user, token)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            answer: HttpResponse = response or complete_signup(
                request, user, "none", reverse("home")
            )
            return answer
    return render(request, "accounts/setup.html", {"form": form})


@signed_in
def profile(request: HttpRequest, user: User) -> HttpResponse:
    def rename(data: dict[str, Any]) -> str:
        accounts.rename(user, data["name"])
        messages.success(request, _("Your name is saved."))
        return reverse("profile")

    form = NameForm(sent(request), initial={"name": user.name})
    return submit(request, form, rename) or render(request, "accounts/profile.html", {"form": form})
