from django.urls import URLPattern, path

from campaign.views import home, scenes

in_campaign: list[URLPattern] = [
    path("scenes/<uuid:scene>/", scenes.read, name="scene"),
]

in_site: list[URLPattern] = [
    path("", home.home, name="home"),
]
