from django.urls import include, path

from campaign.views.urls import (
    accounts,
    characters,
    images,
    log,
    members,
    play,
    posing,
    posts,
    reading,
    scenes,
    writing,
)

AREAS = (accounts, members, characters, scenes, reading, writing, posts, images, play, log, posing)

in_campaign = [route for area in AREAS for route in area.in_campaign]

urlpatterns = [
    *(route for area in AREAS for route in area.in_site),
    path("c/<slug:slug>/", include(in_campaign)),
]
