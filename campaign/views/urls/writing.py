from django.urls import URLPattern, path

from campaign.views import quotes, writing

in_campaign: list[URLPattern] = [
    path("posts/<uuid:post>/edit/", writing.edit, name="edit_post"),
    path("posts/<uuid:post>/quote/", quotes.quote, name="quote"),
]

in_site: list[URLPattern] = []
