"""BALAF as a query strategy in the loop of scikit-activeml. This module imports that extra."""

from typing import Any

import numpy as np
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.utils import MISSING_LABEL, is_labeled, simple_batch

from balaf_gui.api.active_learner import ActiveLearner
from balaf_gui.core.arrays import Bools, Points
from balaf_gui.core.errors import BalafError
from balaf_gui.learners.batches import choose_batch
from balaf_gui.learners.pool import PoolLearner, pool_learner


class BalafStrategy(SingleAnnotatorPoolQueryStrategy):  # type: ignore[misc]
    """It learns where the annotator abstains. `options` are further keywords of `ActiveLearner`."""

    def __init__(
        self,
        classes: Any,
        kind: str = "balaf-average",
        options: dict[str, Any] | None = None,
        missing_label: Any = MISSING_LABEL,
        random_state: Any = None,
    ) -> None:
        super().__init__(missing_label=missing_label, random_state=random_state)
        self.classes, self.kind, self.options = classes, kind, options

    def query(
        self,
        X: Any,
        y: Any,
        abstained: Any = (),
        candidates: Any = None,
        batch_size: int = 1,
        return_utilities: bool = False,
    ) -> Any:
        """Choose as any pool strategy does. `abstained` has the indices, or a mask, of each ⊥.

        Those samples keep the missing label in y, and are not chosen again.
        """
        x, y, candidates, batch_size, _ = self._validate_data(
            X, y, candidates, batch_size, return_utilities
        )
        is_labelled = is_labeled(y, self.missing_label_)
        is_skipped = _mask(abstained, len(y)) & ~is_labelled
        answered = np.flatnonzero(is_labelled | is_skipped)
        told = {int(i): y[i] if is_labelled[i] else None for i in answered}
        learner = self._learner(x, told)
        rows, mapping = self._transform_candidates(candidates, x, y)
        sign = -1.0 if learner.minimises else 1.0
        if mapping is None:
            utilities = sign * learner.scores(Points(np.array(rows, dtype=float)))
        else:
            utilities = np.full(len(y), np.nan)
            utilities[mapping] = sign * learner.scores(learner.pool)[mapping]
            utilities[answered] = np.nan
        if np.isnan(utilities).all():
            none = np.empty(0, dtype=int)
            return (none, np.empty((0, len(utilities)))) if return_utilities else none
        if batch_size > 1 and mapping is not None and learner.diversifies:
            chooser = learner.copy()
            chooser.batch_size = batch_size
            chooser.unlabelled = np.flatnonzero(~np.isnan(utilities))
            chosen = np.array([each.item for each in choose_batch(chooser, batch_size)])
            rows = np.tile(utilities, (len(chosen), 1))
            for index, item in enumerate(chosen):
                rows[index + 1 :, item] = np.nan
            return (chosen, rows) if return_utilities else chosen
        return simple_batch(utilities, self.random_state_, batch_size, return_utilities)

    def _learner(self, x: Any, told: dict[int, Any]) -> PoolLearner:
        """Go on with the last query's learner, if this query only adds answers to that one."""
        setup = repr(self.get_params())
        last_setup, last_x, active = getattr(self, "_last", ("", (), None))
        is_same = last_setup == setup and np.array_equal(last_x, x)
        if not (active and is_same and active.answers.items() <= told.items()):
            seed = self.random_state if isinstance(self.random_state, int | np.integer) else 0
            options: dict[str, Any] = {"seed": seed} | (self.options or {})
            active = ActiveLearner(x, self.classes, self.kind, **options)
            self._last = setup, x.copy(), active
        learner = pool_learner(active._run.learner)
        if not (learner and active._run.learner.ranks_items):
            cause = f'a strategy needs a learner that only scores a pool, not "{self.kind}".'
            raise BalafError(cause)
        for item in sorted(told.keys() - active.answers.keys()):
            active.tell(item, told[item])
        return learner


def _mask(abstained: Any, samples: int) -> Bools:
    marks = np.array([] if abstained is None else list(abstained))
    if marks.dtype == bool and marks.shape == (samples,):
        return marks
    if marks.size and not (marks.dtype.kind in "iu" and 0 <= marks.min() <= marks.max() < samples):
        raise BalafError(
            f"abstained must hold indices below {samples}, or be a mask of that length."
        )
    return np.isin(np.arange(samples), marks)
