from django.urls import URLPattern, path

from campaign.views.members import (
    applications,
    leaving,
    member_pages,
    recruiting,
    seat_claims,
    view_as,
)

in_campaign: list[URLPattern] = [
    path("members/", member_pages.member_list, name="members"),
    path("members/<uuid:member>/role/", member_pages.change_role, name="change_role"),
    path("members/<uuid:member>/remove/", leaving.remove, name="remove_member"),
    path("members/<uuid:member>/invite/", seat_claims.invite, name="invite_to_seat"),
    path("members/<uuid:member>/claim/", seat_claims.claim, name="claim_seat"),
    path("leave/", leaving.leave, name="leave"),
    path("hand-over/", leaving.hand_over, name="hand_over"),
    path("invitations/<uuid:invitation>/revoke/", member_pages.revoke, name="revoke"),
    path("recruiting/", recruiting.advertise, name="advertise"),
    path("recruiting/stop/", recruiting.stop, name="stop_recruiting"),
    path("apply/", applications.apply, name="apply"),
    path("applications/<uuid:application>/", recruiting.answer, name="answer_application"),
    path("members/<uuid:member>/view-as/", view_as.start, name="view_as"),
    path("own-view/", view_as.stop, name="stop_viewing_as"),
]
in_site: list[URLPattern] = [
    path("join/<slug:token>/", member_pages.join, name="join"),
    path("applications/<slug:token>/", applications.application_status, name="application"),
]
