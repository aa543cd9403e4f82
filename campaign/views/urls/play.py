from django.urls import URLPattern, path

from campaign.views import declarations, desk

in_campaign: list[URLPattern] = [
    path("scenes/<uuid:scene>/roll/", desk.unprompted, name="unprompted"),
    path("scenes/<uuid:scene>/declare/<uuid:character>/", declarations.declare, name="declare"),
    path("questions/<uuid:question>/", declarations.answer, name="answer_question"),
    path("intentions/<uuid:intention>/", desk.for_intention, name="intention"),
    path("resolutions/<uuid:resolution>/", desk.for_resolution, name="resolution"),
]

in_site: list[URLPattern] = [
    path("queue/", desk.next_in_queue, name="queue"),
]
