from django.urls import URLPattern, path

from campaign.views.pace import (
    absences,
    deadlines,
    devices,
    discord,
    feed,
    notifications,
    pace_pages,
)

in_campaign: list[URLPattern] = [
    path("pace/", pace_pages.pace_page, name="pace"),
    path("pace/set/", deadlines.set_pace, name="set_pace"),
    path("pace/away/", absences.announce, name="absence"),
    path("pace/back/", absences.come_back, name="come_back"),
    path("discord/", discord.configure, name="discord"),
    path("members/<uuid:member>/nudge/", pace_pages.nudge, name="nudge"),
    path("characters/<uuid:character>/standing-orders/", absences.orders, name="standing_orders"),
    path("scenes/<uuid:scene>/deadline/", deadlines.time_scene, name="time_scene"),
    path("scenes/<uuid:scene>/pass/<uuid:character>/", pace_pages.pass_turn, name="pass"),
]
in_site: list[URLPattern] = [
    path("notifications/", notifications.listing, name="notifications"),
    path("notifications/settings/", notifications.configure, name="notification_settings"),
    path("notifications/devices/", devices.change, name="change_devices"),
    path("notifications/feeds/<slug:slug>/", notifications.change_feed, name="change_feed"),
    path("unsubscribe/<slug:token>/", notifications.unsubscribe, name="unsubscribe"),
    path("feeds/<slug:token>/", feed.read, name="feed"),
]
