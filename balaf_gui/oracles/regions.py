"""A labeller with blind spots that never lift."""

from typing import Annotated

from pydantic import Field

from balaf_gui.core.data import Dataset
from balaf_gui.core.spec import Slider
from balaf_gui.oracles.base import SimulatedOracle
from balaf_gui.oracles.shapes import RegionalSpec


class Regions(RegionalSpec):
    """Abstains at a given rate inside the regions, and never outside them."""

    kind = "regions"
    title = "Has blind regions"

    rate: Annotated[float, Slider()] = Field(
        default=1.0,
        ge=0,
        le=1,
        title="Abstention share",
        description="The chance of ⊥ for an item inside a region. Fixed for each item.",
    )

    def build(self, data: Dataset, seed: int) -> SimulatedOracle:
        return SimulatedOracle(data, seed, self.noise, self.blind_spots(data), self.rate)
