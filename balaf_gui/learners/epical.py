"""EPICAL: Algorithm 1 of Huang et al. (2016). With a perfect oracle it is CAL."""

from balaf_gui.core.arrays import Floats
from balaf_gui.core.data import Stretch
from balaf_gui.core.events import Pass
from balaf_gui.core.layers import Score
from balaf_gui.learners.base import Briefing
from balaf_gui.learners.stream import score_in
from balaf_gui.learners.version_space import VersionSpaceLearner, VersionSpaceSpec


class EpicalLearner(VersionSpaceLearner):
    def to_skip(self, stretch: Stretch, offset: int) -> int | Pass:
        """The first item of the stream that falls in D is a draw from μ restricted to D."""
        agreed = self.classifier.agreed_run(stretch, offset)
        return agreed if offset + agreed < stretch.length else Pass(agreed)

    def score(self, depth: Floats) -> Score:
        return score_in(depth)


class Epical(VersionSpaceSpec):
    """Asks only where the hypotheses that fit all labels so far still disagree."""

    kind = "epical"
    title = "EPICAL"

    def build(self, briefing: Briefing) -> EpicalLearner:
        return EpicalLearner(self, briefing.features)
