from django.urls import URLPattern, path

from campaign.views.campaigns import campaign_home, campaign_settings, directory, search, site_home

in_campaign: list[URLPattern] = [
    path("settings/", campaign_settings.configure, name="settings"),
    path("settings/cover/", campaign_settings.cover, name="edit_cover"),
    path("", campaign_home.campaign_home, name="campaign"),
    path("search/", search.search, name="search"),
]
in_site: list[URLPattern] = [
    path("campaigns/new/", campaign_settings.new_campaign, name="found"),
    path("campaigns/", directory.directory, name="directory"),
    path("", site_home.home, name="home"),
]
