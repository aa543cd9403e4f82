from django.urls import URLPattern, path

from campaign.views import images

in_campaign: list[URLPattern] = [path("images/", images.upload, name="upload_image")]

in_site: list[URLPattern] = [
    path("images/<uuid:image>/", images.image, name="image"),
    path("portraits/<uuid:portrait>/", images.portrait, name="portrait"),
]
