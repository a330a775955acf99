"""A labeller whose abstentions are written in the data."""

import numpy as np

from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.protocols import BlindSpot
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.oracles.base import SimulatedOracle, SimulatedSpec


class MarkedRows(SimulatedSpec):
    """Abstains where a table's abstention column says so. A chance is tossed once for each row."""

    kind = "column"
    title = "Skips marked rows"

    def build(self, data: Dataset, seed: int) -> SimulatedOracle:
        if data.abstention is None:
            raise BalafError(
                "this oracle needs a table with an abstention column, and the data has none.",
                fix=Fix("Skip unrelated items instead", ("kind",), "unrelated"),
            )
        marked = KeyedRandom(seed, "abstention").uniforms(len(data.pool)) < data.abstention
        spot = BlindSpot("marked rows", False, lambda pool: np.where(marked, 1.0, -1.0))
        return SimulatedOracle(data, seed, self.noise, [spot])

    def notices(self, data: Dataset) -> list[str]:
        is_blank = data.abstention is not None and not data.abstention.any()
        own = ["The abstention column marks no row of the pool."] if is_blank else []
        return own + super().notices(data)
