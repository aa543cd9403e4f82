from django.urls import URLPattern, path

from campaign.views import formatting

in_campaign: list[URLPattern] = []

in_site: list[URLPattern] = [path("formatting/", formatting.formatting, name="formatting")]
