from django.urls import URLPattern, path

from campaign.views import transfer

in_campaign: list[URLPattern] = [
    path("export/", transfer.export, name="export"),
    path("export/archive/", transfer.download, name="download_export"),
]

in_site: list[URLPattern] = [path("import/", transfer.import_, name="import")]
