"""Pillow's drawing, with smooth edges: shapes are drawn large and shrunk, and text goes on last."""

from collections.abc import Iterable, Sequence
from io import BytesIO

from PIL import Image, ImageDraw

from pbp.games.smuta.page.geometry import Box, Point
from pbp.games.smuta.page.lettering import font

_ZOOM = 2
_COLOURS = 96


class Pen:
    def __init__(self, width: float, height: float, paper: str) -> None:
        self._image = Image.new("RGB", (round(width) * _ZOOM, round(height) * _ZOOM), paper)
        self._draw = ImageDraw.Draw(self._image)
        self._texts: list[tuple[Point, str, str, str, str | None]] = []
        self.down = 0.0  # added to every y

    def line(self, points: Iterable[Point], colour: str, width: float) -> None:
        self._draw.line(self._large(points), colour, round(width * _ZOOM), joint="curve")

    def shape(self, points: Sequence[Point], fill: str, edge: str | None = None) -> None:
        self._draw.polygon(self._large(points), fill)
        if edge:
            self.line([*points, *points[:2]], edge, 1)

    def disc(self, centre: Point, radius: float, fill: str, edge: str | None = None) -> None:
        box = Box.around(centre, 2 * radius, 2 * radius)
        self._draw.ellipse(self._large([box[:2], box[2:]]), fill, edge, _ZOOM)

    def plate(self, box: Box, fill: str | None, edge: str | None = None, radius: int = 0) -> None:
        (left, top), (right, bottom) = self._large([box[:2], box[2:]])
        corners = round(left), round(top), round(right), round(bottom)
        self._draw.rounded_rectangle(corners, radius * _ZOOM, fill, edge, _ZOOM)

    def write(self, at: Point, text: str, use: str, ink: str, halo: str | None = None) -> None:
        """`at` is the middle of the text's left edge."""
        self._texts.append(((round(at[0]), round(at[1] + self.down)), text, use, ink, halo))

    def png(self) -> bytes:
        image = self._image.reduce(_ZOOM)
        draw = ImageDraw.Draw(image)
        for at, text, use, ink, halo in self._texts:
            draw.text(at, text, ink, font(use), "lm", stroke_width=2 * bool(halo), stroke_fill=halo)
        saved = BytesIO()
        few = image.quantize(_COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        few.save(saved, "PNG")
        return saved.getvalue()

    def _large(self, points: Iterable[Point]) -> list[Point]:
        return [(x * _ZOOM, (y + self.down) * _ZOOM) for x, y in points]
