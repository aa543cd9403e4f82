from django.urls import URLPattern, path

from campaign.views import posts

in_campaign: list[URLPattern] = [
    path("posts/<uuid:post>/", posts.locate, name="post"),
    path("posts/<uuid:post>/remove/", posts.remove, name="remove_post"),
    path("posts/<uuid:post>/restore/", posts.restore, name="restore_post"),
    path("posts/<uuid:post>/take/", posts.take, name="take_post"),
    path("posts/<uuid:post>/withdraw/", posts.withdraw, name="withdraw"),
    path("posts/<uuid:post>/answer/", posts.answer, name="answer"),
]

in_site: list[URLPattern] = []
