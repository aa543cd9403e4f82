from django.urls import URLPattern, path

from campaign.views import posing

in_campaign: list[URLPattern] = [
    path("members/<uuid:member>/view-as/", posing.start, name="view_as"),
    path("own-view/", posing.stop, name="stop_viewing_as"),
]

in_site: list[URLPattern] = []
