from django.urls import URLPattern, path

from campaign.views import campaigns, members

in_campaign: list[URLPattern] = [
    path("settings/", campaigns.configure, name="settings"),
    path("members/", members.roster, name="members"),
    path("members/<uuid:member>/role/", members.change_role, name="change_role"),
    path("invitations/<uuid:invitation>/revoke/", members.revoke, name="revoke"),
]

in_site: list[URLPattern] = [
    path("join/<slug:token>/", members.join, name="join"),
    path("campaigns/new/", campaigns.found, name="found"),
]
