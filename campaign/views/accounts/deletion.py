"""Deleting one's own account."""

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from campaign.accounts.deletion import delete_account
from campaign.table.actions.members import has_other_gm
from campaign.table.models import Role, User
from campaign.views.http import rate_limit
from campaign.views.http.access import signed_in


@signed_in
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def delete(request: HttpRequest, user: User) -> HttpResponse:
    if request.method == "POST":
        # Not through `idempotency`, whose record would be deleted with the account.
        rate_limit.count_write(request)
        delete_account(user)
        logout(request)
        messages.success(request, _("Your account has been deleted."))
        return redirect("home")
    chairs = user.memberships.filter(role=Role.GM).select_related("campaign").order_by("pk")
    administrators = User.objects.filter(is_superuser=True)
    context = {
        "orphans": [
            (gm.campaign, gm.campaign.members.seated().count() - 1)
            for gm in chairs
            if not has_other_gm(gm)
        ],
        "last_administrator": user.is_superuser and administrators.count() == 1,
    }
    return render(request, "accounts/delete.html", context)
