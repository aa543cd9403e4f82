"""Validates an uploaded image and re-encodes it without metadata."""

import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _
from PIL import Image, UnidentifiedImageError

from campaign.table.errors import ActionError
from campaign.threads import pixels
from campaign.threads.pixels import LONGEST_SIDE as LONGEST_SIDE
from campaign.threads.pixels import Picture as Picture

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 50
MAX_SIDE = 65_535  # as in a JPEG or a GIF. Each row and column costs memory, however thin
MAX_PIXELS_IN_PROCESS = 500_000  # pixels, up to which a web worker does the decoding itself
TIMEOUT = 60  # seconds

MEDIA_TYPES = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp"}
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")

_one_at_a_time = threading.Lock()
logger = logging.getLogger(__name__)


def illustration(file: "File[Any]") -> Picture:
    return _convert(file, pixels.illustration)


def portrait(file: "File[Any]") -> Picture:
    return _convert(file, pixels.portrait)


def cover(file: "File[Any]") -> Picture:
    return _convert(file, pixels.cover)


def _convert(file: "File[Any]", make: Callable[[bytes], Picture]) -> Picture:
    if file.size > MAX_MEGABYTES * 1024 * 1024:
        raise ActionError(
            _("An image can be at most %(limit)s MB. Make this one smaller and try again.")
            % {"limit": MAX_MEGABYTES}
        )
    file.seek(0)
    data = file.read()
    try:
        width, height = pixels.open_image(data).size
        if width * height > MAX_MEGAPIXELS * 1_000_000:
            raise _too_many_pixels()
        if max(width, height) > MAX_SIDE:
            raise ActionError(
                _("An image can be at most %(limit)s pixels long. Scale this one down or crop it.")
                % {"limit": MAX_SIDE}
            )
        if width * height <= MAX_PIXELS_IN_PROCESS:
            return make(data)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise ActionError(_unknown(data[:1024])) from None
    except pixels.DECODE_ERRORS:
        raise ActionError(_damaged()) from None
    return _convert_in_subprocess(data, make.__name__)


def _convert_in_subprocess(data: bytes, purpose: str) -> Picture:
    """Decodes in a subprocess, since the pixels can take more memory than a whole web worker."""
    command = [sys.executable, "-P", pixels.__file__, purpose]
    try:
        with _one_at_a_time:
            done = subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        raise _out_of_resources() from None
    if done.returncode == pixels.EXIT_DAMAGED:
        raise ActionError(_damaged())
    if done.returncode:
        logger.warning("Decoding an image ended with %s: %r", done.returncode, done.stderr[-500:])
        raise _out_of_resources()
    heading, _newline, encoded = done.stdout.partition(b"\n")
    extension, width, height = heading.decode().split()
    return Picture(encoded, extension, int(width), int(height))


def _out_of_resources() -> ActionError:
    return ActionError(
        _("The site ran out of time or memory for this image. Scale it down and try again.")
    )


def _too_many_pixels() -> ActionError:
    return ActionError(
        _("An image can have at most %(limit)s megapixels. Scale this one down and try again.")
        % {"limit": MAX_MEGAPIXELS}
    )


def _damaged() -> str:
    return _("This image is damaged or incomplete. Save or download it again, and retry.")


def _unknown(head: bytes) -> str:
    if not head:
        return _("This file is empty.")
    if head.startswith(_SIGNATURES) or head[8:12] == b"WEBP":
        return _damaged()
    if head[4:8] == b"ftyp" and head[8:12] in _HEIC_BRANDS:
        return _("This is a HEIC photo, which cannot be shown here. Save it as a JPEG first.")
    if b"<svg" in head.lower():
        return _("This is an SVG drawing, which could carry scripts. Save it as a PNG first.")
    return _("This file is not a JPEG, PNG, WebP or GIF image.")
