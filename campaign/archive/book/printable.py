"""Streams the book as one self-contained HTML file."""

import re
from base64 import b64encode
from collections.abc import Iterator

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.translation import gettext as _

from campaign.archive.book.chapters import front_matter, leaves
from campaign.archive.book.edition import Edition
from campaign.archive.book.images import Plates
from campaign.archive.book.xhtml import absent, legible

MEDIA_TYPE = "text/html; charset=utf-8"

_IMAGE = re.compile(r'<img src="([^"]+)" alt="([^"]*)"/>')
_STORY = "<!--story-->"


def _embedded(leaf: str, plates: Plates, shown: set[str]) -> Iterator[str]:
    """An image is embedded once, however often it is quoted."""
    position = 0
    by_name = {plate.name: plate for plate in plates.by_source.values()} if "<img" in leaf else {}
    for image in _IMAGE.finditer(leaf):
        yield leaf[position : image.start()]
        plate, alt, position = by_name[image[1]], image[2], image.end()
        if plate.key in shown:
            yield absent(alt, escape(_("shown earlier")))
        else:
            shown.add(plate.key)
            data = b64encode(plate.read()).decode()
            yield f'<img src="data:{plate.media_type};base64,{data}" alt="{alt}"/>'
    yield leaf[position:]


def chunks(edition: Edition) -> Iterator[bytes]:
    plates = Plates(edition.viewer)
    shown: set[str] = set()
    context = {"edition": edition, "title": front_matter(edition, plates)}
    before, after = legible(render_to_string("book/printable.html", context)).split(_STORY)
    yield before.encode()
    for section in edition.sections:
        for leaf in leaves(edition, section, plates):
            yield from (part.encode() for part in _embedded(leaf, plates, shown))
    yield after.encode()
