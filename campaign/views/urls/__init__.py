from django.urls import include, path

from campaign.views.urls import (
    accounts,
    archive,
    book,
    characters,
    images,
    log,
    members,
    pace,
    play,
    posing,
    posts,
    reading,
    scenes,
    writing,
)

AREAS = (
    accounts,
    members,
    characters,
    scenes,
    reading,
    writing,
    posts,
    images,
    play,
    log,
    posing,
    pace,
    archive,
    book,
)

in_campaign = [route for area in AREAS for route in area.in_campaign]

urlpatterns = [
    *(route for area in AREAS for route in area.in_site),
    path("c/<slug:slug>/", include(in_campaign)),
]
