from django.urls import URLPattern, path

from campaign.views.archive import book, transfer

in_campaign: list[URLPattern] = [
    path("export/", transfer.export, name="export"),
    path("export/archive/", transfer.download, name="download_export"),
    path("book/", book.book, name="book"),
]
in_site: list[URLPattern] = [
    path("import/", transfer.import_, name="import"),
]
