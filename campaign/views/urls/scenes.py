from django.urls import URLPattern, path

from campaign.views import front, scene_editor, search

in_campaign: list[URLPattern] = [
    path("", front.front, name="campaign"),
    path("search/", search.search, name="search"),
    path("scenes/new/", scene_editor.open_scene, name="open_scene"),
    path("scenes/<uuid:scene>/title/", scene_editor.retitle, name="retitle"),
]

in_site: list[URLPattern] = []
