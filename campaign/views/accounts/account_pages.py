"""Setting up the first administrator, and the profile page."""

from typing import Any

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

from campaign.pace.mailing import mail_is_only_saved
from campaign.table import zones
from campaign.table.actions import accounts
from campaign.table.errors import ActionError
from campaign.table.models import User
from campaign.table.models.accounts import Theme
from campaign.views.forms.common import NameForm, post_data
from campaign.views.forms.edits import Edit
from campaign.views.http import errors
from campaign.views.http.access import signed_in
from rules.plug.fields import Chips


class NewEmailForm(AddEmailForm):  # type: ignore[misc]
    """With no mail server nothing can be confirmed, so the address is typed twice instead."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["email"].label = _("New email address")
        if mail_is_only_saved():
            self.fields["again"] = forms.EmailField(label=_("Confirm new email address"))

    def clean_email(self) -> str:
        email: str = super().clean_email()
        if filter_users_by_email(email):
            raise ValidationError(_("Another account already has that address."))
        return email

    def clean_again(self) -> str:
        again: str = self.cleaned_data["again"].lower()
        if again != self.cleaned_data.get("email", again):
            raise ValidationError(_("The two addresses do not match."))
        return again

    def save(self, request: HttpRequest) -> Any:
        """allauth's `save` would drop a current address that was never confirmed."""
        email = self.cleaned_data["email"]
        if mail_is_only_saved():
            address = accounts.change_email(self.user, email)
            messages.success(request, _("Email address changed."))
            return address
        accounts.cancel_address_change(self.user)
        return EmailAddress.objects.add_email(request, self.user, email, confirm=True)


def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_setup_token(token):
        cause = _("It has been used, or the server has been restarted and has printed a new one.")
        return errors.dead_link(request, cause)
    form = SignupForm(post_data(request))
    if form.is_valid():
        try:
            with transaction.atomic():
                user, response = form.try_save(request)
                if response is None:
                    accounts.make_first_administrator(user, token)
        except ActionError as refusal:
            form.add_error(None, str(refusal))
        else:
            answer: HttpResponse = response or complete_signup(
                request, user, "optional", reverse("home")
            )
            return answer
    return render(request, "accounts/setup.html", {"form": form})


class ProfileForm(NameForm):
    theme = forms.ChoiceField(
        label=gettext_lazy("Theme"), choices=Theme.choices, widget=Chips, required=False
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        choices=[("", gettext_lazy("Use browser language")), *settings.LANGUAGES],
        required=False,
    )
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        help_text=gettext_lazy("Used for dates and times on all your devices."),
        required=False,
    )

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data, initial={name: getattr(user, name) for name in self.base_fields})
        names = dict.fromkeys(filter(None, [*zones.zone_names(), user.time_zone]))
        field = self.fields["time_zone"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            ("", _("Use this device’s time zone")),
            *((name, name.replace("_", " ")) for name in names),
        ]


@signed_in
def profile(request: HttpRequest, user: User) -> HttpResponse:
    def save(form: ProfileForm) -> str:
        data = form.cleaned_data
        accounts.rename(user, data["name"])
        accounts.choose_theme(user, data["theme"])
        accounts.choose_language(user, data["language"])
        accounts.choose_time_zone(user, data["time_zone"])
        with translation.override(user.language or translation.get_language_from_request(request)):
            messages.success(request, _("Account saved."))
        return reverse("profile")

    edit = Edit(
        request,
        post_data(request),
        lambda data: ProfileForm(data, user),
        lambda: accounts.lock(user),
    )
    return edit.save(save) or render(request, "accounts/profile.html", {"edit": edit})
