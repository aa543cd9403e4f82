"""Candil's allauth adapter: who may sign up, and which mail goes where."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.contrib.sites.shortcuts import get_current_site
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from campaign.pace import mailing
from campaign.pace.actions import channels, devices
from campaign.pace.mailing import mail_is_only_saved
from campaign.table.actions import accounts, members
from campaign.table.errors import ActionError
from campaign.table.models import Invitation, User

INVITATION = "invitation"


def session_invitation(request: HttpRequest) -> Invitation | None:
    return Invitation.objects.usable().filter(token=request.session.get(INVITATION, "")).first()


def _with_site_address(url: str) -> str:
    """allauth starts a link with the request's Host header, which the sender chooses."""
    return f"{settings.ADDRESS}{urlsplit(url).path}"


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        if session_invitation(request):
            return True
        if lapsed := Invitation.objects.filter(token=request.session.pop(INVITATION, "")).first():
            messages.error(request, members.invitation_error(lapsed) or "")
        return settings.OPEN_SIGNUP and accounts.has_administrator()

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        return str(getattr(request, "joined", None) or reverse("home"))

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """Also uses up the invitation, so that a single-use link makes only one account."""
        super().save_user(request, user, form, commit)
        if invitation := session_invitation(request):
            try:
                member = members.join(user, invitation)
            except ActionError as refusal:
                messages.error(request, str(refusal))
            else:
                del request.session[INVITATION]
                vars(request)["joined"] = member.campaign.get_absolute_url()
        return user

    def is_reauthentication_required(self, **options: Any) -> bool:
        """The demo's accounts have no password to ask for."""
        return bool(self.request.user.has_usable_password())

    def set_password(self, user: User, password: str) -> None:
        """Also revokes feeds and devices, which whoever knew the old password may have added."""
        super().set_password(user, password)
        if devices.remove_all(user):
            messages.info(
                self.request,
                _("Notifications are now off on your devices. Turn them on again on each."),
            )
        if channels.close_feeds_of(user):
            messages.info(
                self.request,
                _(
                    "Your feeds have stopped working. Create new ones under “Notification "
                    "settings”."
                ),
            )

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        return bool(email_address.email != email_address.user.email)

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """Requires the owner's sign-in, since a mistyped address sends the link to a stranger."""
        user = email_address.user
        if request.user != user:
            messages.info(request, _("Sign in to finish confirming your address."))
            raise ImmediateHttpResponse(redirect_to_login(request.path))
        with transaction.atomic():
            if not user.is_confirmed:
                channels.cancel_mail_of_read_notices(user)
            if email_address.email == user.email:
                # allauth would treat the pending address as the old one, and mail it.
                accounts.cancel_address_change(user)
            else:
                channels.renew_unsubscribe_link(user)
            return bool(super().confirm_email(request, email_address))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _with_site_address(super().get_email_confirmation_url(request, emailconfirmation))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _with_site_address(super().get_reset_password_from_key_url(key))

    def should_send_confirmation_mail(
        self, request: HttpRequest, email_address: EmailAddress, signup: bool
    ) -> bool:
        return not mail_is_only_saved()

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """A link goes only to a confirmed address, since a mistyped one is a stranger's.

        With no mail server, whoever runs the site passes the link on to someone they know.
        """
        if email.lower() != user.email.lower():
            return
        if user.is_confirmed or mail_is_only_saved():
            super().send_password_reset_mail(user, email, context)
        else:
            self.send_mail("account/email/password_reset_unconfirmed", email, {"user": user})

    def send_notification_mail(
        self,
        template_prefix: str,
        user: User,
        context: dict[str, Any] | None = None,
        email: str | None = None,
    ) -> None:
        if not mail_is_only_saved():
            context = {"user": user, **(context or {})}
            super().send_notification_mail(template_prefix, user, context, email)

    def render_mail(
        self, template_prefix: str, email: str, context: dict[str, Any], **options: Any
    ) -> Any:
        context = context | {"site_address": settings.ADDRESS}
        return super().render_mail(template_prefix, email, context, **options)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        user = context["user"]
        context = {"email": email, "current_site": get_current_site(self.request), **context}
        with translation.override(user.language or translation.get_language()):
            mailing.queue(user, self.render_mail(template_prefix, email, context))
