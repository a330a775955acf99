"""The passive baseline in section 5 of Huang et al. (2016)."""

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import StreamBlock
from balaf_gui.core.layers import Formula, Instruction, LineStyle, Phase, Score
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.stream import score_everywhere
from balaf_gui.learners.version_space import AFTER_THE_DRAW, VersionSpaceLearner, VersionSpaceSpec

FORMULA = Formula(
    "x ∼ μ",
    words="It asks about whatever comes. Only an item in D can teach it anything, and that "
    "comes with the chance μ(D).",
    source="Huang et al. (2016), section 5",
)
PSEUDOCODE = (
    Instruction(Phase.SCORE, "every item is as good as any other"),
    Instruction(Phase.ASK, "draw x from all the data"),
    *AFTER_THE_DRAW,
)


class PassiveVersionSpaceLearner(VersionSpaceLearner):
    def to_skip(self, block: StreamBlock, offset: int) -> int:
        return 0

    def score(self, points: Points, depth: Floats) -> Score:
        return score_everywhere(len(depth), FORMULA, self.stopping(), PSEUDOCODE)


class PassiveVersionSpace(VersionSpaceSpec):
    """Like EPICAL, but asks about every item that comes, in the disagreement region or not."""

    kind = "passive-version-space"
    title = "Passive version space"
    look = LineStyle.PASSIVE

    def build(self, context: LearnerContext) -> PassiveVersionSpaceLearner:
        return PassiveVersionSpaceLearner(self, context.features)
