from django.urls import URLPattern, path

from campaign.views import history, posts, reveal

in_campaign: list[URLPattern] = [
    path("posts/<uuid:post>/", posts.locate, name="post"),
    path("posts/<uuid:post>/remove/", posts.remove, name="remove_post"),
    path("posts/<uuid:post>/restore/", posts.restore, name="restore_post"),
    path("posts/<uuid:post>/take/", posts.take, name="take_post"),
    path("posts/<uuid:post>/withdraw/", posts.withdraw, name="withdraw"),
    path("posts/<uuid:post>/answer/", posts.answer, name="answer"),
    path("posts/<uuid:post>/history/", history.of_post, name="post_history"),
    path("posts/<uuid:post>/reveal/", reveal.a_post, name="reveal_post"),
    path("passages/<uuid:passage>/reveal/", reveal.a_passage, name="reveal_passage"),
    path("scenes/<uuid:scene>/reveal/", reveal.a_scene, name="reveal_scene"),
]

in_site: list[URLPattern] = []
