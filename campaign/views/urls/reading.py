from django.urls import URLPattern, path

from campaign.views import home, live, marks, scenes

in_campaign: list[URLPattern] = [
    path("scenes/<uuid:scene>/", scenes.read, name="scene"),
    path("scenes/<uuid:scene>/unread/", marks.first_unread, name="unread"),
    path("scenes/<uuid:scene>/read/", marks.read_scene, name="read_scene"),
    path("scenes/<uuid:scene>/live/", live.poll, name="live"),
]

in_site: list[URLPattern] = [
    path("", home.home, name="home"),
    path("read/", marks.read_all, name="read_all"),
]
