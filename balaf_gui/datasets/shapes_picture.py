"""Draws a figure. Every part is a field of signed distances, negative inside, so edges are smooth.

The picture runs from −1 to 1, with y pointing down.
"""

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.datasets.shapes_figure import GameFigure

SIDE = 160
_SMALL = 0.6
_PAINTS = {
    "blue": np.array([0, 68, 136]) / 255,
    "yellow": np.array([221, 170, 51]) / 255,
    "red": np.array([187, 85, 102]) / 255,
}
"""Paul Tol's high-contrast scheme: the three differ in lightness as well as in hue."""
_WHITE = np.ones(3)
_INK = np.array([0.12, 0.13, 0.18])
_POLYGONS = {
    "triangle": (3, 0.47),
    "square": (4, 0.66),
    "pentagon": (5, 0.73),
    "hexagon": (6, 0.76),
}
"""Each has a number of sides, at a distance from the centre."""


def draw(figure: GameFigure, tilt: float = 0.0) -> Floats:
    """Draw it on white, with the shape (SIDE, SIDE, 3). The tilt is in radians."""
    scale = 1.0 if figure.is_large else _SMALL
    pixel = 2 / SIDE / scale
    steps = (np.arange(SIDE) - (SIDE - 1) / 2) * pixel
    turned = (steps + 1j * steps[:, None]) * np.exp(-1j * tilt)
    x, y = turned.real, turned.imag

    def paint(under: Floats, colour: Floats, distance: Floats, opacity: float = 1.0) -> Floats:
        share = opacity * np.clip(0.5 - distance / pixel, 0, 1)[..., None]
        return under + share * (colour - under)

    fill = _PAINTS[figure.colour]
    if figure.second_colour:
        fill = paint(fill, _PAINTS[figure.second_colour], -x)
    if figure.is_striped:
        fill = paint(fill, _WHITE, np.abs((x + y) / np.sqrt(2) % 0.2 - 0.1) - 0.04, 0.4)
    edge = _edge(figure.outline, x, y)
    picture = paint(paint(_WHITE, _INK, edge), fill, edge + 2 * pixel)
    for index in range(figure.marks):
        centre = 0.25j * (figure.marks > 1) * -np.exp(2j * np.pi * index / figure.marks)
        distance = np.abs(turned - centre)
        if index < figure.rings:
            distance = np.abs(distance - 0.112) - 0.024
        else:
            distance -= 0.115
        picture = paint(paint(picture, _INK, distance - pixel), _WHITE, distance)
    return picture.clip(0, 1)


def _edge(outline: str, x: Floats, y: Floats) -> Floats:
    if outline in _POLYGONS:
        sides, reach = _POLYGONS[outline]
        angles = 2 * np.pi * np.arange(sides) / sides
        return np.max([x * np.sin(a) + y * np.cos(a) for a in angles], axis=0) - reach
    if outline == "circle":
        return np.hypot(x, y) - 0.8
    if outline == "oval":
        wide, high = 0.93, 0.62
        level = np.hypot(x / wide, y / high)
        return (level - 1) * level / np.hypot(x / wide**2, y / high**2)
    if outline == "dome":
        return np.maximum(np.hypot(x, y - 0.3) - 0.83, y - 0.46)
    if outline == "leaf":
        return np.hypot(np.abs(x) + 0.48, y) - 1.05
    # A drop is a disc with one quarter squared off.
    left, right = (-x - y) / np.sqrt(2), (x - y) / np.sqrt(2)
    return np.where(np.minimum(left, right) > 0, np.maximum(left, right), np.hypot(x, y)) - 0.67
