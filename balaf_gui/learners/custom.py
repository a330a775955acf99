"""Learners from other packages. `CustomLearner` is public: docs/python.md describes it."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from balaf_gui.core.arrays import Floats
from balaf_gui.core.errors import BalafError
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec


class CustomLearner(BalafSpec):
    """A pool learner with BALAF's two models and a score of its own."""

    score_range: ClassVar[tuple[float, float]] = (0.0, 1.0)
    """The least and the largest score, for the colour bar."""

    @abstractmethod
    def score(self, p: Floats, r: Floats) -> Floats:
        """From p(y|x), (items, classes), and r̃(x), (items). The largest is asked."""

    def learner(self, context: LearnerContext) -> PoolLearner:
        learner = PoolLearner(context, self.checked_score)
        learner.score_range = self.score_range
        return learner

    def checked_score(self, p: Floats, r: Floats) -> Floats:
        scores = np.asarray(self.score(p.copy(), r.copy()), dtype=float)
        if scores.shape != r.shape or not np.isfinite(scores).all():
            raise BalafError(f"the score of {self.title} must be one finite number for each item.")
        return scores
