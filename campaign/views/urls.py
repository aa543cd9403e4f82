from django.urls import include, path

from campaign.views import (
    accounts,
    campaigns,
    characters,
    desk,
    home,
    log,
    members,
    posts,
    scenes,
    sheet_editor,
)

in_campaign = [
    path("", campaigns.front, name="campaign"),
    path("settings/", campaigns.configure, name="settings"),
    path("members/", members.roster, name="members"),
    path("members/<uuid:member>/role/", members.change_role, name="change_role"),
    path("invitations/<uuid:invitation>/revoke/", members.revoke, name="revoke"),
    path("scenes/new/", scenes.open_scene, name="open_scene"),
    path("scenes/<uuid:scene>/", scenes.read, name="scene"),
    path("scenes/<uuid:scene>/title/", scenes.retitle, name="retitle"),
    path("scenes/<uuid:scene>/roll/", desk.unprompted, name="unprompted"),
    path("posts/<uuid:post>/", posts.locate, name="post"),
    path("posts/<uuid:post>/edit/", posts.edit, name="edit_post"),
    path("posts/<uuid:post>/remove/", posts.remove, name="remove_post"),
    path("posts/<uuid:post>/restore/", posts.restore, name="restore_post"),
    path("posts/<uuid:post>/take/", posts.take, name="take_post"),
    path("posts/<uuid:post>/withdraw/", posts.withdraw, name="withdraw"),
    path("posts/<uuid:post>/answer/", posts.answer, name="answer"),
    path("intentions/<uuid:intention>/", desk.for_intention, name="intention"),
    path("resolutions/<uuid:resolution>/", desk.for_resolution, name="resolution"),
    path("characters/", characters.cast, name="cast"),
    path("characters/new/", sheet_editor.create, name="new_character"),
    path("characters/<uuid:character>/", characters.page, name="character"),
    path("characters/<uuid:character>/edit/", sheet_editor.edit, name="edit_character"),
    path("characters/<uuid:character>/wounds/", sheet_editor.wounds, name="wounds"),
    path("characters/<uuid:character>/order/", characters.order, name="order"),
    path("log/", log.listing, name="log"),
    path("log/<int:number>/", log.entry, name="entry"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("account/", accounts.profile, name="profile"),
    path("join/<slug:token>/", members.join, name="join"),
    path("queue/", desk.next_in_queue, name="queue"),
    path("campaigns/new/", campaigns.found, name="found"),
    path("c/<slug:slug>/", include(in_campaign)),
]
