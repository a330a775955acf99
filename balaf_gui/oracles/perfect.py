"""The ordinary oracle of active learning."""

from balaf_gui.oracles.base import SimulatedSpec


class Perfect(SimulatedSpec):
    """Labels every item that has a class."""

    kind = "perfect"
    title = "Always answers"
    labels_all = True
