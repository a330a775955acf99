"""A brush stroke as round dabs along its way, listed flat: x, y, x, y, …"""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from balaf_gui.core.arrays import Floats

MAX_STROKE_POINTS = 400


def _in_pairs(numbers: tuple[float, ...]) -> tuple[float, ...]:
    if len(numbers) % 2:
        raise ValueError("must list an x and a y for each dab")
    return numbers


StrokePoints = Annotated[
    tuple[Annotated[float, Field(ge=-1e15, le=1e15)], ...],
    Field(min_length=2, max_length=2 * MAX_STROKE_POINTS),
    AfterValidator(_in_pairs),
]


def centres(stroke_points: tuple[float, ...]) -> Floats:
    return np.reshape(stroke_points, (-1, 2))
