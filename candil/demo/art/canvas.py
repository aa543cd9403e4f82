"""Flat shapes with smooth edges, on top of Pillow."""

from collections.abc import Sequence
from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image, ImageColor, ImageDraw, ImageFont

Points = Sequence[float]  # x, y, x, y…


def curve(*points: float) -> list[float]:
    """Rounds the corners of a line, and keeps its ends."""
    line = list(points)
    for _round in range(3):
        cut = []
        for i in range(0, len(line) - 2, 2):
            x, y, to_x, to_y = line[i : i + 4]
            cut += [v for t in (0.25, 0.75) for v in (x + (to_x - x) * t, y + (to_y - y) * t)]
        line = [*line[:2], *cut, *line[-2:]]
    return line


class Canvas:
    """Drawn at twice the size and then reduced. A colour may be translucent: `#rrggbbaa`."""

    def __init__(self, width: int, height: int, *gradient: str, zoom: int = 1) -> None:
        """The background runs through the colours from top to bottom."""
        self.scale = 2 * zoom
        stops = Image.new("RGB", (1, len(gradient)))
        stops.putdata([ImageColor.getrgb(colour) for colour in gradient])
        size = (width * self.scale, height * self.scale)
        self.image = stops.resize(size, Image.Resampling.BILINEAR)
        self.draw = ImageDraw.Draw(self.image, "RGBA")

    def _scaled(self, points: Points) -> list[float]:
        return [value * self.scale for value in points]

    def shape(self, colour: str, *points: float) -> None:
        self.draw.polygon(self._scaled(points), colour)

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self.draw.rectangle(self._scaled([x, y, x + width, y + height]), colour)

    def oval(self, colour: str, x: float, y: float, across: float, down: float = 0) -> None:
        down = down or across
        self.draw.ellipse(self._scaled([x - across, y - down, x + across, y + down]), colour)

    def glow(self, colour: str, x: float, y: float, reach: float) -> None:
        for step in range(24, 0, -1):
            self.oval(f"{colour}08", x, y, reach * (step / 24) ** 1.6)

    def line(self, colour: str, width: float, *points: float) -> None:
        self.draw.line(self._scaled(points), colour, round(width * self.scale), "curve")

    def text(self, colour: str, x: float, y: float, size: float, text: str) -> None:
        font = ImageFont.load_default(size * self.scale)
        self.draw.text((x * self.scale, y * self.scale), text, colour, font, anchor="mm")

    def file(self) -> "ContentFile[bytes]":
        buffer = BytesIO()
        self.image.reduce(2).save(buffer, "JPEG", quality=95, subsampling=0)
        return ContentFile(buffer.getvalue())
