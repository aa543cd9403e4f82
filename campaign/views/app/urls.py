from django.urls import URLPattern, path

from campaign.views.app import manifest, service_worker

in_campaign: list[URLPattern] = []
in_site: list[URLPattern] = [
    path("manifest.webmanifest", manifest.read, name="manifest"),
    # At the root, since a service worker controls only the pages below its own address.
    path("service-worker.js", service_worker.read, name="service_worker"),
]
