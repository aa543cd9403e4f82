"""Turns an uploaded file into pixels alone: upright, in sRGB, and no larger than a page needs."""

import io
import struct
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from campaign.table.refusal import Refused

MAX_MEGABYTES = 10
MAX_MEGAPIXELS = 50
LONGEST_SIDE = 2400
PORTRAIT_SIDE = 384

MEDIA_TYPES = {"jpg": "image/jpeg", "png": "image/png", "webp": "image/webp"}
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError, struct.error)


@dataclass(frozen=True)
class Picture:
    data: bytes
    extension: str
    width: int
    height: int


def illustration(file: "File[Any]") -> Picture:
    """PNG for what is transparent or drawn in few colours, which JPEG would smear."""
    image, drawn = _read(file, LONGEST_SIDE)
    if drawn or image.mode == "RGBA":
        return _written(image, "png", format="PNG")
    return _written(image, "jpg", format="JPEG", quality=88, subsampling=0, optimize=True)


def portrait(file: "File[Any]") -> Picture:
    """A square, cut from near the top of a tall picture, where the face tends to be."""
    image, _drawn = _read(file, PORTRAIT_SIDE)
    side = min(PORTRAIT_SIDE, *image.size)
    image = ImageOps.fit(image, (side, side), Image.Resampling.LANCZOS, centering=(0.5, 0.2))
    return _written(image, "webp", format="WEBP", quality=85)


def _written(image: Image.Image, extension: str, **options: Any) -> Picture:
    image.info.clear()  # or Pillow would copy the comment and the colour profile
    buffer = io.BytesIO()
    image.save(buffer, **options)
    return Picture(buffer.getvalue(), extension, *image.size)


def _read(file: "File[Any]", side: int) -> tuple[Image.Image, bool]:
    """The first frame in RGB or RGBA, and whether it is a drawing."""
    if file.size > MAX_MEGABYTES * 1024 * 1024:
        raise Refused(
            _("An image can be at most %(limit)s MB. Make this one smaller and try again.")
            % {"limit": MAX_MEGABYTES}
        )
    file.seek(0)
    data = file.read()
    try:
        source = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP", "GIF"])
        if source.width * source.height > MAX_MEGAPIXELS * 1_000_000:
            raise _too_many_pixels()
        source.draft(None, (side, side))
        source.load()
        image = _in_eight_bits(source)
        drawn = source.format in ("PNG", "GIF") and image.getcolors(256) is not None
        # Early, since each later stage copies the pixels.
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
        return _upright(_in_srgb(image, source.info.get("icc_profile")), source), drawn
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise Refused(_unknown(data[:1024])) from None
    except _DAMAGE:
        raise Refused(_damaged()) from None


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """In a mode that can be resampled."""
    if image.mode.startswith("I"):
        return image.point(lambda level: level / 257).convert("L")  # converting alone would clip
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = image.getchannel("A") if image.mode == "RGBA" else None
    if alpha:
        image = image.convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # a broken profile is ignored, as a browser would
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), srgb, outputMode="RGB"
            )
            image = converted or image
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha and alpha.getextrema()[0] != 255:
        # What lies under a fully transparent pixel was rubbed out, and must not travel.
        rubbed_out = alpha.point(lambda level: 0 if level else 255)
        image = image.convert("RGBA")
        image.paste((0, 0, 0, 0), mask=rubbed_out)
        image.putalpha(alpha)
    return image


_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def _upright(image: Image.Image, source: Image.Image) -> Image.Image:
    """`ImageOps.exif_transpose` also writes the other tags again, and fails on a faulty one."""
    with suppress(*_DAMAGE, KeyError):
        return image.transpose(_TURNS[source.getexif()[ExifTags.Base.Orientation]])
    return image


def _too_many_pixels() -> Refused:
    return Refused(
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
