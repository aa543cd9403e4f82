from django.urls import URLPattern, path

from campaign.views import (
    applications,
    campaigns,
    claims,
    departures,
    directory,
    members,
    recruiting,
)

in_campaign: list[URLPattern] = [
    path("settings/", campaigns.configure, name="settings"),
    path("members/", members.roster, name="members"),
    path("members/<uuid:member>/role/", members.change_role, name="change_role"),
    path("members/<uuid:member>/remove/", departures.remove, name="remove_member"),
    path("members/<uuid:member>/invite/", claims.invite, name="invite_to_seat"),
    path("members/<uuid:member>/claim/", claims.claim, name="claim_seat"),
    path("leave/", departures.leave, name="leave"),
    path("hand-over/", departures.hand_over, name="hand_over"),
    path("invitations/<uuid:invitation>/revoke/", members.revoke, name="revoke"),
    path("recruiting/", recruiting.advertise, name="advertise"),
    path("recruiting/stop/", recruiting.stop, name="stop_recruiting"),
    path("apply/", applications.apply, name="apply"),
    path("applications/<uuid:application>/", recruiting.answer, name="answer_application"),
]

in_site: list[URLPattern] = [
    path("join/<slug:token>/", members.join, name="join"),
    path("campaigns/new/", campaigns.found, name="found"),
    path("campaigns/", directory.directory, name="directory"),
    path("applications/<slug:token>/", applications.follow, name="application"),
]
