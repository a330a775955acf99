"""The uniform line, told as bananas that ripen."""

from typing import Annotated

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Card
from balaf_gui.core.spec import Slider
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.uniform_line import LineData, UniformLine

_SIDE = 128
_RIPENESS = (0.0, 0.3, 0.62, 0.85, 1.0)
_PEELS = np.array([(52, 132, 52), (128, 176, 52), (238, 212, 62), (240, 190, 48), (214, 150, 42)])
_STALK = np.array([92, 66, 36]) / 255
_FRECKLES = 26


class Fruit(UniformLine):
    """Bananas, from green at 0 to freckled at 1. They are ready from some ripeness on."""

    kind = "fruit"
    title = "Ripening fruit"

    threshold: Annotated[float, Slider()] = Field(
        default=0.6, ge=0, le=1, title="Threshold", description="Ready from this ripeness on."
    )

    def build(self, request: Request) -> "FruitData":
        return FruitData(self, request.seed)


class FruitData(LineData):
    classes = groups = ("not ready", "ready")
    axes = ("ripeness",)

    def card(self, item: int) -> Card:
        picture = fruit_picture(float(self._point(item)[0]))
        on_white = 1 + picture[..., 3:] * (picture[..., :3] - 1)
        return super().card(item)._replace(title=f"Banana {item:,}", image=on_white)

    def picture_at(self, position: float) -> Floats:
        return fruit_picture(position)


def fruit_picture(ripeness: float) -> Floats:
    """Draw a banana, as red, green, blue and opacity from 0 to 1."""
    steps = np.linspace(-1, 1, _SIDE)
    from_centre = steps + 1j * steps[:, None] + (0.52 + 0.42j)
    radius, along = np.abs(from_centre), (np.angle(from_centre) - 0.66) / 1.02
    half_width = np.maximum(0.25 * np.clip(1 - np.abs(along) ** 2.6, 0, 1) ** 0.8, 0.05)
    outside = np.maximum(np.abs(radius - 1.02) - half_width, np.abs(along + 0.06) - 1.06)
    across = (radius - 1.02) / half_width
    peel = np.array([np.interp(ripeness, _RIPENESS, channel) for channel in _PEELS.T]) / 255
    shade = 1.02 - 0.2 * np.clip(across, 0, 1) ** 2 - 0.1 * np.exp(-(((across + 0.3) / 0.12) ** 2))
    colours = np.clip(peel * shade[..., None], 0, 1)
    dark = np.clip((np.abs(along) - 0.93) * 25, 0, 1)
    for k in range(round(_FRECKLES * max(ripeness - 0.7, 0) / 0.3)):  # They spread evenly.
        place = (1.02 + 0.3 * (k * 0.755 % 1 - 0.5)) * np.exp(1j * (k * 0.57 % 1 * 1.6 - 0.14))
        dark = np.maximum(dark, 0.8 * np.clip((0.034 - np.abs(from_centre - place)) * 70, 0, 1))
    colours += dark[..., None] * (_STALK - colours)
    return np.dstack([colours, np.clip(0.5 - outside * _SIDE / 2, 0, 1)])
