from django.urls import URLPattern, path

from campaign.views import accounts, deletion

in_campaign: list[URLPattern] = []

in_site: list[URLPattern] = [
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("account/", accounts.profile, name="profile"),
    path("account/delete/", deletion.delete, name="delete_account"),
]
