"""The passive baseline in section 5 of Huang et al. (2016)."""

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Stretch
from balaf_gui.core.layers import Score
from balaf_gui.learners.base import Briefing
from balaf_gui.learners.stream import score_everywhere
from balaf_gui.learners.version_space import VersionSpaceLearner, VersionSpaceSpec


class PassiveVersionSpaceLearner(VersionSpaceLearner):
    def to_skip(self, stretch: Stretch, offset: int) -> int:
        return 0

    def score(self, depth: Floats) -> Score:
        return score_everywhere(len(depth))


class PassiveVersionSpace(VersionSpaceSpec):
    """Like EPICAL, but asks about every item that comes, in the disagreement region or not."""

    kind = "passive-version-space"
    title = "Passive version space"

    def build(self, briefing: Briefing) -> PassiveVersionSpaceLearner:
        return PassiveVersionSpaceLearner(self, briefing.features)
