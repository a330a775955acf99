"""A brush stroke as round dabs along its way, listed flat: x, y, x, y, …"""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from balaf_gui.core.arrays import Floats

MOST_DABS = 400


def _in_pairs(numbers: tuple[float, ...]) -> tuple[float, ...]:
    if len(numbers) % 2:
        raise ValueError("must list an x and a y for each dab")
    return numbers


Dabs = Annotated[
    tuple[Annotated[float, Field(ge=-1e15, le=1e15)], ...],
    Field(min_length=2, max_length=2 * MOST_DABS),
    AfterValidator(_in_pairs),
]


def centres(dabs: tuple[float, ...]) -> Floats:
    return np.reshape(dabs, (-1, 2))
