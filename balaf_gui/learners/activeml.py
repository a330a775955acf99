"""Pool strategies of scikit-activeml (Kottke et al., 2021), as baselines. It is an extra.

The strategy only chooses. The classifier is the scenario's, as for every other pool learner. An
item that got ⊥ stays unlabelled, and is no candidate again.
"""

import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

import numpy as np
from pydantic import Field
from scipy import sparse

from balaf_gui.core.arrays import Floats, Ints, Points
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.events import Ask, Stop
from balaf_gui.core.limits import MAX_CELLS
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.learners.base import LearnerContext
from balaf_gui.learners.passive import indifference
from balaf_gui.learners.pool import PoolLearner
from balaf_gui.learners.pool_spec import PoolSpec


class Strategy(NamedTuple):
    name: str
    """This is its class in `skactiveml.pool`."""
    arguments: dict[str, Any]
    uses_classifier: bool
    uses_features: bool


STRATEGIES = {
    "margin": Strategy("UncertaintySampling", {"method": "margin_sampling"}, True, False),
    "entropy": Strategy("UncertaintySampling", {"method": "entropy"}, True, False),
    "least-confident": Strategy("UncertaintySampling", {"method": "least_confident"}, True, False),
    "falcun": Strategy("Falcun", {}, True, False),
    "probabilistic": Strategy("ProbabilisticAL", {"metric": "rbf"}, True, True),
    "badge": Strategy("Badge", {}, True, True),
    "contrastive": Strategy("ContrastiveAL", {}, True, True),
    "core-set": Strategy("CoreSet", {}, False, True),
    "typi-clust": Strategy("TypiClust", {}, False, True),
}


def require_activeml(fix: Fix | None = None) -> None:
    if find_spec("skactiveml") is None:
        cause = (
            "this needs scikit-activeml, which is an extra. In a clone: pip install '.[activeml]'"
        )
        raise BalafError(cause, fix=fix)


class ActivemlLearner(PoolLearner):
    ranks_items = serves_a_room = diversifies = False
    _batch: Sequence[int] = ()

    def __init__(self, context: LearnerContext, strategy: str) -> None:
        super().__init__(context, indifference, learns_rates=False)
        self.strategy, self._seed, self._classes = strategy, context.seed, context.features.classes
        self._x: Floats = np.arange(len(self.pool), dtype=float)[:, None]
        """A strategy that needs only p gets the items' numbers, so sparse texts stay sparse."""
        if STRATEGIES[strategy].uses_features:
            if self.pool.is_sparse and len(self.pool) * self.pool.dimension > MAX_CELLS:
                raise BalafError(
                    f"{strategy} needs dense features, and these are too many.",
                    place=("strategy",),
                    fix=Fix("Use margin sampling", ("strategy",), "margin"),
                )
            self._x = self.pool.dense()

    def choose(self, merit: Floats, pending: Sequence[Ask]) -> int | Stop:
        barred = [*np.flatnonzero(merit == -np.inf), *(question.item for question in pending)]
        candidates = np.setdiff1d(self.unlabelled, np.array(barred, dtype=np.intp))
        if len(candidates) < 2:
            return super().choose(merit, pending)
        if self.batch_size == 1:
            return self._choice(candidates)[0]
        if not np.isin(self._batch, candidates).any():  # A copy that chooses a batch keeps it.
            self._batch = self._choice(candidates)
        return next(item for item in self._batch if item in candidates)

    def _choice(self, candidates: Ints) -> list[int]:
        from skactiveml import pool

        name, arguments, uses_classifier, _ = STRATEGIES[self.strategy]
        state = int(KeyedRandom(self._seed, "activeml").toss(len(candidates)) * 2**31)
        y = np.full(len(self.pool), np.nan)
        y[self.p.items] = self.p.labels
        given = {"clf": self._as_their_classifier(), "fit_clf": False} if uses_classifier else {}
        with warnings.catch_warnings(action="ignore"):
            strategy = getattr(pool, name)(**arguments, random_state=state)
            try:
                size = min(self.batch_size, len(candidates))
                chosen = strategy.query(self._x, y, candidates=candidates, batch_size=size, **given)
                return [*map(int, chosen)]
            except (ValueError, UnboundLocalError) as error:
                cause = f"scikit-activeml's {name} failed on this data, perhaps on repeated rows"
                raise BalafError(f"{cause}: {error}") from error

    def _as_their_classifier(self) -> Any:
        from balaf_gui.learners.activeml_classifier import FixedClassifier

        def probabilities(x: Floats) -> Floats:
            if STRATEGIES[self.strategy].uses_features:
                return self.p.probabilities(
                    Points(sparse.csr_array(x) if self.pool.is_sparse else x)
                )
            return self.p.probabilities(self.pool)[x[:, 0].astype(np.intp)]

        return FixedClassifier(probabilities, np.arange(self._classes))


class Activeml(PoolSpec):
    """A pool strategy of scikit-activeml, which takes no notice of ⊥. It needs the extra."""

    kind = "activeml"
    title = "scikit-activeml"

    strategy: Literal[*STRATEGIES] = Field(  # type: ignore[valid-type]
        default="margin",
        title="Strategy",
        description="The first three are uncertainty sampling. The last two use no classifier.",
    )
    batch_size: int | None = Field(
        default=None,
        ge=1,
        le=1000,
        title="Batch size",
        description="In place of the scenario's. badge and falcun are made for batches.",
    )

    @property
    def own_batch_size(self) -> int | None:
        return self.batch_size

    def learner(self, context: LearnerContext) -> ActivemlLearner:
        require_activeml(Fix("Use Gibbs instead", ("kind",), "gibbs"))
        return ActivemlLearner(context, self.strategy)

    @property
    def output_name(self) -> str:
        return self.name or f"{self.kind}-{self.strategy}"

    @property
    def caption(self) -> str:
        return super().caption.replace(self.title, f"activeml {self.strategy}", not self.name)
