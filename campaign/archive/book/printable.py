"""Streams the book as one self-contained HTML file."""

import re
from base64 import b64encode
from collections.abc import Iterator

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.translation import gettext as _

from campaign.archive.book.chapters import front_matter, render_section
from campaign.archive.book.edition import Edition
from campaign.archive.book.images import BookImages
from campaign.archive.book.xhtml import image_placeholder, xml_safe

MEDIA_TYPE = "text/html; charset=utf-8"

_IMAGE = re.compile(r'<img src="([^"]+)" alt="([^"]*)"/>')
_STORY = "<!--story-->"


def _embed_images(xhtml: str, images: BookImages, shown: set[str]) -> Iterator[str]:
    """An image is embedded once, however often it is quoted."""
    position = 0
    by_name = (
        {book_image.name: book_image for book_image in images.by_source.values()}
        if "<img" in xhtml
        else {}
    )
    for image in _IMAGE.finditer(xhtml):
        yield xhtml[position : image.start()]
        book_image, alt, position = by_name[image[1]], image[2], image.end()
        if book_image.key in shown:
            yield image_placeholder(alt, escape(_("shown earlier")))
        else:
            shown.add(book_image.key)
            data = b64encode(book_image.read()).decode()
            yield f'<img src="data:{book_image.media_type};base64,{data}" alt="{alt}"/>'
    yield xhtml[position:]


def chunks(edition: Edition) -> Iterator[bytes]:
    images = BookImages(edition.viewer)
    shown: set[str] = set()
    context = {"edition": edition, "title": front_matter(edition, images)}
    before, after = xml_safe(render_to_string("book/printable.html", context)).split(_STORY)
    yield before.encode()
    for section in edition.sections:
        for xhtml in render_section(edition, section, images):
            yield from (part.encode() for part in _embed_images(xhtml, images, shown))
    yield after.encode()
