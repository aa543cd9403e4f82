from django.urls import URLPattern, path

from campaign.views import writing

in_campaign: list[URLPattern] = [
    path("posts/<uuid:post>/edit/", writing.edit, name="edit_post"),
]

in_site: list[URLPattern] = []
