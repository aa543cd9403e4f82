from django.urls import URLPattern, path

from campaign.views import book, formatting

in_campaign: list[URLPattern] = [path("book/", book.book, name="book")]

in_site: list[URLPattern] = [path("formatting/", formatting.formatting, name="formatting")]
