"""Whole learners from other packages. `WholeLearner` and `Knowledge` are public.

A plug-in may keep any state on itself. Each of its methods is called on a deep copy, and only the
copies that `start` and `learn` changed are kept. So checkpoints and forks share nothing mutable,
and drawing a map cannot change a run.
"""

import copy
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import SOLE_LABELLER, Query, Told
from balaf_gui.core.protocols import Classifier
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.learners.balaf_robust import covariance
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.passive import indifference
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import BalafSpec
from balaf_gui.models.likeness import KernelWeights
from balaf_gui.models.probit import Probit


class SharedRows:
    """It lends the pool to a plug-in as a plain matrix, and knows that matrix when it returns."""

    def __init__(self, pool: Points) -> None:
        self.pool = pool
        self.matrix = pool.matrix.copy() if pool.is_sparse else pool.matrix.view()
        if not pool.is_sparse:
            self.matrix.flags.writeable = False

    def lent(self, points: Points) -> Matrix:
        return self.matrix if points is self.pool else points.matrix.copy()

    def points(self, rows: Matrix) -> Points:
        return self.pool if rows is self.matrix else Points(rows)


@dataclass(frozen=True, eq=False)
class GaussianProcess:
    """This is an immutable Bayesian model of a yes or a no at each item, with a probit link."""

    _model: Probit
    _rows: SharedRows
    compactness: float
    """It goes from 0 to 1, and says how much one answer tells about the rest of the pool."""

    def given(self, item: int, yes: bool) -> "GaussianProcess":
        return GaussianProcess(self._model.given(item, yes), self._rows, self.compactness)

    def chances(self, rows: Matrix, shift: float = 0.0) -> Floats:
        """Return the chance of a yes, were the latent value `shift` deviations higher."""
        return self._model.chances(self._rows.points(rows), shift)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Knowledge:
    """This is all that a learner may know: the features, the replies, and BALAF's two models."""

    def __init__(self, learner: "DelegatingLearner") -> None:
        self._learner = learner = learner.copy()
        self.X: Matrix = learner.rows.matrix
        self.classes: int = learner.context.features.classes
        self.history: tuple[Told, ...] = learner.history
        self.random = KeyedRandom(learner.context.seed, "plug-in").generator(len(self.history))

    def p(self, rows: Matrix) -> Floats:
        return self._learner.p.probabilities(self._learner.rows.points(rows)).copy()

    def r(self, rows: Matrix) -> Floats:
        return self._learner.rates(self._learner.rows.points(rows), self._learner.labeller).copy()

    def gaussian_process(
        self, direction: float = 10, topic: float = 0, length: float = 1, constant: float = 1
    ) -> GaussianProcess:
        """Return a side model before any answer. The weights are its kernel's prior variances."""
        weights = KernelWeights(direction, topic, length, constant)
        kernel = covariance(self._learner.context, weights)
        prior = Probit.prior(kernel, self._learner.pool)
        return GaussianProcess(prior, self._learner.rows, kernel.compactness)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class WholeLearner(BalafSpec):
    """A pool learner that sees the features and the history, and may keep state of its own."""

    score_range: ClassVar[tuple[float, float] | None] = None
    """This is the range of the colour bar. Without it, the bar spans the scores of the pool."""

    def start(self, known: Knowledge) -> None:
        """Set up the state before any reply, in attributes whose names begin with _."""

    def learn(self, known: Knowledge, item: int, label: int | None) -> None:
        """Update the state with a reply, which is the last entry of the history."""

    @abstractmethod
    def score(self, known: Knowledge, rows: Matrix) -> Floats:
        """Return a number for each row. The unasked item with the largest is asked."""

    def predict_proba(self, known: Knowledge, rows: Matrix) -> Floats:
        """Return an array of (rows, classes). The learner's accuracy is measured by it."""
        return known.p(rows)

    def learner(self, context: LearnerContext) -> "DelegatingLearner":
        return DelegatingLearner(context, self)


class DelegatingLearner(PoolLearner):
    keeps_more = True

    def __init__(self, context: LearnerContext, spec: WholeLearner) -> None:
        super().__init__(context, indifference)
        self.context, self.spec, self.rows = context, spec, SharedRows(self.pool)
        self.history: tuple[Told, ...] = ()
        self.labeller = SOLE_LABELLER
        self.state = spec
        self._blank = self.copy()
        self._relive([])

    def scores(self, points: Points, labeller: str = SOLE_LABELLER) -> Floats:
        asked = self.copy()
        asked.labeller = labeller
        scores = self._fresh_state().score(Knowledge(asked), self.rows.lent(points))
        return self._checked(
            scores, (len(points),), "score must give one finite number for each row"
        )

    def probabilities(self, points: Points) -> Floats:
        p = self._fresh_state().predict_proba(Knowledge(self), self.rows.lent(points))
        shape = len(points), self.context.features.classes
        return self._checked(p, shape, "predict_proba must give finite numbers as (rows, classes)")

    def learn(self, query: Query) -> None:
        super().learn(query)
        told = Told.of(query.item, query.reply)
        self.history, self.state = (*self.history, told), self._fresh_state()
        self.state.learn(Knowledge(self), *told)

    def add_label(self, item: int, label: int, abstainer: str | None) -> None:
        super().add_label(item, label, abstainer)
        if abstainer is not None:
            old = Told(item, None)
            self._relive([Told(item, label) if each == old else each for each in self.history])

    def reopen(self, items: Ints, labeller: str) -> None:
        super().reopen(items, labeller)
        self._relive([t for t in self.history if t.label is not None or t.item not in items])

    @property
    def classifier(self) -> Classifier:  # type: ignore[override]
        is_own = type(self.spec).predict_proba is not WholeLearner.predict_proba
        return OwnClassifier(self.copy()) if is_own else self.p

    def _relive(self, history: list[Told]) -> None:
        """A plug-in never has to unlearn: it starts again, and is told the amended history."""
        twin = self._blank.copy()
        twin.state = twin._fresh_state()
        twin.state.start(Knowledge(twin))
        for told in history:
            twin.learn(Query(told.item, told.reply))
        self.history, self.state = twin.history, twin.state

    def _fresh_state(self) -> WholeLearner:
        return copy.deepcopy(self.state, {id(self.rows.matrix): self.rows.matrix})

    def _checked(self, values: Any, shape: tuple[int, ...], rule: str) -> Floats:
        numbers = np.array(values, dtype=float)
        if numbers.shape != shape or not np.isfinite(numbers).all():
            raise BalafError(f"in {self.spec.title}, {rule}.")
        return numbers


class OwnClassifier:
    span = None

    def __init__(self, learner: DelegatingLearner) -> None:
        self.probabilities = learner.probabilities

    def scores(self, points: Points) -> Floats:
        return self.probabilities(points)
