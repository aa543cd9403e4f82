from django.urls import URLPattern, path

from campaign.views import arranging, front, scene_editor, search

in_campaign: list[URLPattern] = [
    path("", front.front, name="campaign"),
    path("search/", search.search, name="search"),
    path("scenes/new/", scene_editor.open_scene, name="open_scene"),
    path("handouts/new/", scene_editor.new_handout, name="new_handout"),
    path("notes/new/", scene_editor.new_note, name="new_note"),
    path("scenes/<uuid:scene>/edit/", scene_editor.retitle, name="retitle"),
    path("scenes/<uuid:scene>/group/", scene_editor.regroup, name="regroup"),
    path("scenes/<uuid:scene>/close/", scene_editor.close, name="close_scene"),
    path("scenes/<uuid:scene>/reopen/", scene_editor.reopen, name="reopen_scene"),
    path("scenes/order/", arranging.arrange, name="arrange"),
    path("scenes/order/move/", arranging.move, name="move_scene"),
    path("chapters/<uuid:chapter>/", arranging.edit_chapter, name="edit_chapter"),
    path("chapters/<uuid:chapter>/remove/", arranging.remove_chapter, name="remove_chapter"),
]

in_site: list[URLPattern] = []
