"""Deleting one's own account."""

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.play.actions.accounts import delete_account
from campaign.table.actions.members import other_gms
from campaign.table.models import Role, User
from campaign.views.forms import sent
from campaign.views.gates import signed_in


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(sent(request))
        self.request, self.user = request, user

    def clean_password(self) -> str:
        """Through allauth, so that guesses count against the limit on signing in."""
        password: str = self.cleaned_data["password"]
        if not get_adapter(self.request).reauthenticate(self.user, password):
            raise ValidationError(gettext("That is not your password. Nothing was deleted."))
        return password


@signed_in
def delete(request: HttpRequest, user: User) -> HttpResponse:
    form = PasswordForm(request, user)
    if form.is_valid():
        # Not through `once`, whose record would go with the account.
        delete_account(user)
        logout(request)
        messages.success(request, gettext("Your account is deleted."))
        return redirect("home")
    chairs = user.memberships.filter(role=Role.GM).select_related("campaign").order_by("pk")
    administrators = User.objects.filter(is_superuser=True)
    context = {
        "form": form,
        "orphans": [
            (gm.campaign, gm.campaign.members.seated().count() - 1)
            for gm in chairs
            if not other_gms(gm)
        ],
        "last_administrator": user.is_superuser and administrators.count() == 1,
    }
    return render(request, "accounts/delete.html", context)
