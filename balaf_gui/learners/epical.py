"""EPICAL: Algorithm 1 of Huang et al. (2016). With a perfect oracle it is CAL."""

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import StreamBlock
from balaf_gui.core.events import Pass
from balaf_gui.core.layers import Formula, Instruction, LineStyle, Phase, Quantity, Score
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.stream import score_in
from balaf_gui.learners.version_space import AFTER_THE_DRAW, VersionSpaceLearner, VersionSpaceSpec

FORMULA = Formula(
    "x ∈ D ⇔ ∃ h, h′ ∈ V: h(x) ≠ h′(x)",
    "[$least < $most]",
    "V holds the hypotheses that fit every label so far. It asks about the first item to come on "
    "which they disagree.",
    "Huang et al. (2016), Algorithm 1",
)
PSEUDOCODE = (
    Instruction(Phase.SCORE, "D ← where hypotheses of V disagree"),
    Instruction(Phase.ASK, "draw x from the data in D"),
    *AFTER_THE_DRAW,
)


class EpicalLearner(VersionSpaceLearner):
    def to_skip(self, block: StreamBlock, offset: int) -> int | Pass:
        """The first item of the stream that falls in D is a draw from μ restricted to D."""
        agreed = self.classifier.agreed_run(block, offset)
        return agreed if offset + agreed < block.length else Pass(agreed)

    def score(self, points: Points, depth: Floats) -> Score:
        space, x = self.classifier, points.dense()
        if self.hypotheses == "thresholds" and self.features.is_unit_line and space.spans:
            low, high = np.clip(space.spans[0], 0.0, 1.0).tolist()
            formula = FORMULA._replace(worked="[$low < $x < $high]")
            own: tuple[Quantity, ...] = (
                Quantity("x", "x", x[:, 0], "the item"),
                Quantity("low", "x_0", low, "where D starts"),
                Quantity("high", "x_1", high, "where D ends"),
            )
        else:

            def says(row: int, if_disputed: int) -> int:
                return if_disputed if depth[row] > 0 else int(space.margin(x[row : row + 1])[0] > 0)

            formula = FORMULA
            own = (
                Quantity("least", "min h(x)", lambda row: says(row, 0), "over V"),
                Quantity("most", "max h(x)", lambda row: says(row, 1), "over V"),
            )
        return score_in(depth, formula, (*own, *self.stopping()), PSEUDOCODE)


class Epical(VersionSpaceSpec):
    """Asks only where the hypotheses that fit all labels so far still disagree."""

    kind = "epical"
    title = "EPICAL"
    look = LineStyle.EPICAL

    def build(self, context: LearnerContext) -> EpicalLearner:
        return EpicalLearner(self, context.features)
