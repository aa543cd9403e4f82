"""Who may sign up, the first administrator, and one's own account."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import AddEmailForm, SignupForm
from allauth.account.models import EmailAddress
from allauth.account.utils import complete_signup, filter_users_by_email
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaign.table import zones
from campaign.table.actions import accounts, members
from campaign.table.models import Invitation, User
from campaign.table.refusal import Refused
from campaign.views import errors
from campaign.views.edits import Edit
from campaign.views.forms import NameForm, sent
from campaign.views.gates import signed_in

INVITATION = "invitation"
logger = logging.getLogger(__name__)


def held_invitation(request: HttpRequest) -> Invitation | None:
    return Invitation.objects.usable().filter(token=request.session.get(INVITATION, "")).first()


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        if held_invitation(request):
            return True
        if lapsed := Invitation.objects.filter(token=request.session.pop(INVITATION, "")).first():
            messages.error(request, members.fault_of(lapsed) or "")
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
                del request.session[INVITATION]
                vars(request)["joined"] = member.campaign.get_absolute_url()
        return user

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        language = getattr(context.get("user"), "language", "") or translation.get_language()
        try:
            with translation.override(language):
                super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("Could not send mail")
            self.request.mail_failed = True
            messages.error(
                self.request, _("The site could not send mail just now. Try again later.")
            )

    def add_message(self, request: HttpRequest, *arguments: Any, **options: Any) -> None:
        """Keeps “Confirmation email sent” from following the news that it was not."""
        if not getattr(request, "mail_failed", False):
            super().add_message(request, *arguments, **options)


class NewEmailForm(AddEmailForm):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["email"].label = _("New address")

    def clean_email(self) -> str:
        email: str = super().clean_email()
        if filter_users_by_email(email):
            raise ValidationError(_("Another account already has that address."))
        return email

    def save(self, request: HttpRequest) -> Any:
        """An address that was never confirmed is replaced at once.

        allauth would drop it and leave the account with none until the new one was confirmed.
        """
        if EmailAddress.objects.filter(user=self.user, verified=True).exists():
            return super().save(request)
        accounts.change_email(self.user, self.cleaned_data["email"])
        address = super().save(request)
        address.set_as_primary()
        return address


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_setup_token(token):
        cause = _("It has been used, or the server has been restarted and has printed a new one.")
        return errors.dead_link(request, cause)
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


class ProfileForm(NameForm):
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=[("", gettext_lazy("As my browser says")), *settings.LANGUAGES],
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        help_text=gettext_lazy("Times are shown in it, on every device."),
        required=False,
    )

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data, initial={name: getattr(user, name) for name in self.base_fields})
        names = dict.fromkeys(filter(None, [*zones.offered(), user.time_zone]))
        field = self.fields["time_zone"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            ("", _("Take it from this browser")),
            *((name, name.replace("_", " ")) for name in names),
        ]


@signed_in
def profile(request: HttpRequest, user: User) -> HttpResponse:
    def save(form: ProfileForm) -> str:
        data = form.cleaned_data
        accounts.rename(user, data["name"])
        accounts.choose_language(user, data["language"])
        accounts.choose_time_zone(user, data["time_zone"])
        with translation.override(user.language or translation.get_language_from_request(request)):
            messages.success(request, _("Your account is saved."))
        return reverse("profile")

    edit = Edit(
        request, sent(request), lambda data: ProfileForm(data, user), lambda: accounts.lock(user)
    )
    return edit.save(save) or render(request, "accounts/profile.html", {"edit": edit})
