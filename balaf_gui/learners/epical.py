"""EPICAL: Algorithm 1 of Huang et al. (2016). With a perfect oracle it is CAL."""

from balaf_gui.core.arrays import Floats
from balaf_gui.core.layers import Score
from balaf_gui.learners.base import Briefing
from balaf_gui.learners.version_space import VersionSpaceLearner, VersionSpaceSpec


class EpicalLearner(VersionSpaceLearner):
    def to_skip(self, x: Floats) -> int:
        """The first item of the stream that falls in D is a draw from μ restricted to D."""
        in_disagreement = self.classifier.disagreement(x) > 0
        first = int(in_disagreement.argmax())
        return first if in_disagreement[first] else len(x)

    def score(self, in_disagreement: Floats) -> Score:
        return Score(in_disagreement, "x ∈ D", 0.0, 1.0, "any item in D, at random")


class Epical(VersionSpaceSpec):
    """Asks only where the hypotheses that fit all labels so far still disagree."""

    kind = "epical"
    title = "EPICAL"

    def build(self, briefing: Briefing) -> EpicalLearner:
        return EpicalLearner(self, briefing.features)
