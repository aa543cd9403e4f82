"""Reads an archive's images. One with no metadata is not re-encoded, so it loses no quality."""

import io
from collections.abc import Callable
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from PIL import Image

from campaign.archive.transfer.container import MEGABYTE, Container
from campaign.archive.transfer.errors import damaged_error
from campaign.table.errors import ActionError
from campaign.threads import pictures, pixels

LARGEST = 25 * MEGABYTE  # a PNG of noise, at the longest side

_FORMATS = {"jpg": "JPEG", "png": "PNG", "webp": "WEBP"}
_CUTS = {pictures.portrait: pixels.PORTRAIT, pictures.cover: pixels.COVER}
_ENDS = {"jpg": b"\xff\xd9", "png": b"IEND\xaeB`\x82", "webp": b""}
# The only metadata that Pillow finds in a file that it wrote itself.
_HARMLESS = {"jfif", "jfif_version", "jfif_unit", "jfif_density"}
_HARMLESS |= {"loop", "background", "timestamp", "duration"}


def read(
    container: Container,
    name: str,
    convert: Callable[["File[Any]"], pictures.Picture] = pictures.illustration,
) -> pictures.Picture:
    data, extension = container.whole(name, LARGEST), name.rpartition(".")[2]
    try:
        image = Image.open(io.BytesIO(data), formats=[_FORMATS[extension]])
        fits = max(image.size) <= pictures.LONGEST_SIDE
        if fits:
            image.load()
    except Exception:  # each of Pillow's decoders has errors of its own
        raise damaged_error(name, _("the file is not a whole image of that kind")) from None
    if not fits:
        cause = _("the image is more than %(limit)s pixels long") % {"limit": pictures.LONGEST_SIDE}
        raise damaged_error(name, cause)
    bare = image.info.keys() <= _HARMLESS and data.endswith(_ENDS[extension])
    shaped = convert not in _CUTS or image.size == pixels.cut_size(image.size, _CUTS[convert])
    if bare and shaped and not getattr(image, "is_animated", False):
        return pictures.Picture(data, extension, *image.size)
    try:
        return convert(ContentFile(data))
    except ActionError as refusal:
        raise damaged_error(name, refusal) from None
