"""Our own markers: a house for one step, dice for more, and a soldier. None relies on colour."""

from io import BytesIO

from PIL import Image, ImageDraw

from pbp.games.civil_war.sheet.look import SIDE

_SCALE = 8  # drawn large and scaled down, for smooth edges
_INK, _PAPER = "#202122", "#ffffff"
_TINTS = {2: "#ffd9a0", 3: "#fff3b0", 4: "#d9f0c8", 5: "#cfe6fa", 6: "#3d4650"}
_CORNERS = [(12, 12), (28, 28), (28, 12), (12, 28)]
_PIPS = {
    2: _CORNERS[:2],
    3: [*_CORNERS[2:], (20, 20)],
    4: _CORNERS,
    5: [*_CORNERS, (20, 20)],
    6: [(x, y) for x in (13, 27) for y in (11, 20, 29)],
}


def miss(distance: int) -> bytes:
    image, pen = _canvas()
    if distance == 1:
        pen.rectangle(_at(26, 5, 31, 15), _INK)
        pen.rectangle(_at(8, 19, 32, 37), "#ffe9c7", _INK, 2 * _SCALE)
        pen.polygon(_at(2, 20, 20, 3, 38, 20), "#c8321e", _INK, 2 * _SCALE)
        pen.rectangle(_at(16.5, 25, 23.5, 36), _INK)
    else:
        pen.rounded_rectangle(_at(3, 3, 37, 37), 6 * _SCALE, _TINTS[distance], _INK, 2 * _SCALE)
        for x, y in _PIPS[distance]:
            pen.ellipse(_at(x - 3.4, y - 3.4, x + 3.4, y + 3.4), _PAPER if distance == 6 else _INK)
    return _gif(image)


def silhouette() -> bytes:
    image, pen = _canvas()
    pen.line(_at(33, 37, 33, 12), _INK, int(2.4 * _SCALE))  # a rifle, and its bayonet
    pen.polygon(_at(32.2, 12, 33, 2, 33.8, 12), _INK)
    pen.pieslice(_at(10, 3, 26, 19), 180, 360, _INK)  # a helmet, and its brim
    pen.rounded_rectangle(_at(7.5, 10, 28.5, 12.5), _SCALE, _INK)
    pen.ellipse(_at(12.5, 8, 23.5, 21), _INK)
    pen.rectangle(_at(15.5, 19, 20.5, 24), _INK)
    pen.rounded_rectangle(_at(5, 23, 30, 37), 7 * _SCALE, _INK, corners=(True, True, False, False))
    return _gif(image)


def _canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    """With a light tile behind, which keeps dark ink in sight on a dark skin."""
    image = Image.new("RGBA", (SIDE * _SCALE,) * 2, "#ffffff00")
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle(_at(0, 0, SIDE, SIDE), 7 * _SCALE, _PAPER)
    return image, pen


def _at(*coordinates: float) -> list[float]:
    return [round(coordinate * _SCALE) for coordinate in coordinates]


def _gif(image: Image.Image) -> bytes:
    small = image.reduce(_SCALE)
    palette = small.convert("RGB").quantize(63)
    palette.paste(63, mask=small.getchannel("A").point(lambda alpha: 255 * (alpha < 128)))
    palette.putpalette([*(palette.getpalette() or []), *[255] * 192][:192])
    file = BytesIO()
    palette.save(file, "GIF", transparency=63)
    return file.getvalue()
