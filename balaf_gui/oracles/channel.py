"""Learning with corrupted labels: section 1 of Nguyen et al. (2019).

The labeller knows every label, but some never reach the learner, who then sees ⊥. A lost label
cannot be recovered, so the loss is fixed for each item. The paper's attacker goes for easy items
(section 5.2). The other two attacks are ours.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import NO_CLASS, Dataset, Items
from balaf_gui.core.errors import Fix, require_among
from balaf_gui.core.protocols import BlindSpot
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.core.spec import Advanced, Slider
from balaf_gui.oracles.base import SimulatedOracle, SimulatedSpec
from balaf_gui.oracles.difficulty import Easy, Hard


class Channel(SimulatedSpec):
    """Knows every label, but a share of them is lost on the way, at random or to an attacker."""

    kind = "channel"
    title = "Loses labels on the way"
    loses_labels = True

    loss: Annotated[float, Slider()] = Field(
        default=0.4,
        ge=0,
        le=1,
        title="Lost share",
        description="The share of the pool's labels that would not arrive.",
    )
    attack: Literal["none", "easy", "hard", "class"] = Field(
        default="none",
        title="Attack",
        description="none loses labels at random. An attacker destroys as many, and chooses the "
        "easiest items, the hardest, or those of one class before any other.",
    )
    victim: Annotated[str | None, Advanced()] = Field(
        default=None,
        title="Attacked class",
        description="For the attack on a class. Left out: the last class.",
    )

    def build(self, data: Dataset, seed: int) -> SimulatedOracle:
        if self.attack in ("easy", "hard"):
            ranking = Easy if self.attack == "easy" else Hard
            return ranking(fraction=self.loss, noise=self.noise).build(data, seed)
        chances, random = self._chances(data), KeyedRandom(seed, "channel")

        def depth(items: Items) -> Floats:
            """Each item loses its label by a coin of its own, whose bias depends on its class."""
            own = np.where(items.labels == NO_CLASS, 0, chances[items.labels])
            return own - random.uniforms(len(items), items.first)

        return SimulatedOracle(data, seed, self.noise, [BlindSpot("lost labels", False, depth)])

    def _chances(self, data: Dataset) -> Floats:
        if self.attack == "none":
            return np.full(len(data.classes), self.loss)
        name = self.victim or data.classes[-1]
        fix = Fix("Attack the last class", ("victim",), None)
        require_among([name], data.classes, "there is no class", "victim", fix)
        labels, victim = data.pool.labels, data.classes.index(name)
        share = int(np.sum(labels == victim)) / max(int(np.sum(labels != NO_CLASS)), 1)
        spent = min(self.loss, share)
        chances = np.full(len(data.classes), (self.loss - spent) / (1 - share or 1))
        chances[victim] = spent / share if share else 0
        return chances
