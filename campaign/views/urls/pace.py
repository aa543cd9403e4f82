from django.urls import URLPattern

in_campaign: list[URLPattern] = []

in_site: list[URLPattern] = []
