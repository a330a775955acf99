"""The passive baseline in section 5 of Huang et al. (2016)."""

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.layers import Score
from balaf_gui.learners.base import Briefing
from balaf_gui.learners.version_space import VersionSpaceLearner, VersionSpaceSpec


class PassiveVersionSpaceLearner(VersionSpaceLearner):
    def to_skip(self, x: Floats) -> int:
        return 0

    def score(self, in_disagreement: Floats) -> Score:
        return Score(np.full_like(in_disagreement, 0.5), "score", 0.0, 1.0, "any item, at random")


class PassiveVersionSpace(VersionSpaceSpec):
    """Like EPICAL, but asks about every item that comes, in the disagreement region or not."""

    kind = "passive-version-space"
    title = "Passive version space"

    def build(self, briefing: Briefing) -> PassiveVersionSpaceLearner:
        return PassiveVersionSpaceLearner(self, briefing.features)
