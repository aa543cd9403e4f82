from django.urls import URLPattern, path

from campaign.views.accounts import account_pages, deletion

in_campaign: list[URLPattern] = []
in_site: list[URLPattern] = [
    path("setup/<slug:token>/", account_pages.setup, name="setup"),
    path("account/", account_pages.profile, name="profile"),
    path("account/delete/", deletion.delete, name="delete_account"),
]
