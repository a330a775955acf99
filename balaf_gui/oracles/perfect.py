"""The ordinary oracle of active learning."""

from balaf_gui.core.data import Dataset
from balaf_gui.oracles.base import SimulatedOracle, SimulatedSpec


class Perfect(SimulatedSpec):
    """Labels every item that has a class."""

    kind = "perfect"
    title = "Always answers"
    labels_all = True

    def build(self, data: Dataset, seed: int) -> SimulatedOracle:
        return SimulatedOracle(data, seed, self.noise)
