"""The map's type: PT Sans, which is installed with pbp."""

from functools import cache
from importlib.resources import files
from io import BytesIO

from PIL import ImageFont

# By the kind of place, or by what else is written.
_FACES = {
    "point": ("Italic", 14),
    "town": ("Regular", 15),
    "fortress": ("Bold", 15),
    "great": ("Bold", 18),
    "abroad": ("BoldItalic", 18),
    "worth": ("Bold", 13),
    "flag": ("Bold", 14),
    "title": ("Bold", 26),
    "legend": ("Regular", 14),
}


@cache
def font(use: str) -> ImageFont.FreeTypeFont:
    face, size = _FACES[use]
    data = (files("fontpkg_pt_sans") / "files" / f"PT_Sans-Web-{face}.ttf").read_bytes()
    # The basic layout is in every build of Pillow, so the picture is the same on any machine.
    return ImageFont.truetype(BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)


def width(text: str, use: str) -> float:
    return font(use).getlength(text)


def height(use: str) -> int:
    return _FACES[use][1] + 2
