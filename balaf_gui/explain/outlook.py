"""What a learner makes of the items that nobody has labelled, and whether that still changes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from balaf_gui.core.arrays import Ints
from balaf_gui.core.events import ABSTAIN, Reply
from balaf_gui.engine.history import History
from balaf_gui.explain.predictions import Predictions
from balaf_gui.explain.session import Session
from balaf_gui.explain.spot_check import SpotCheck

STRETCH = 10
"""Predictions are compared across this many labels."""
SETTLED = 0.02
"""Answers have stopped helping once a stretch changes at most this share of the predictions."""


@dataclass(frozen=True, eq=False)
class Outlook:
    pool: Predictions
    ranks: Ints
    """This is each item's place in the pool, from the surest prediction to the least sure."""
    items: Ints
    """These can be accepted, the surest first. They have no answer and are probably known."""
    unknown: int
    """This many other items have no answer."""
    checks: Mapping[int, Reply]
    labelled: Ints
    """It counts the labels of each class, with those of the spot check."""
    drift: float | None
    """The latest stretch changed this share of the predictions, if there has been one."""

    @classmethod
    def of(cls, session: Session, learner: int) -> "Outlook":
        data, history = session.experiment.data, session.histories[learner]
        run, unasked = history.run, session.replay.unasked
        given = dict(session.experiment.given.labels)
        answers = {**unasked.checks, **given, **unasked.labels, **session.replay.replies}
        pool = Predictions.of(
            session.experiment, learner, run.learner, run.events, data.pool.points
        )
        labels = np.array([y for y in answers.values() if y is not ABSTAIN], dtype=np.intp)
        labelled = np.bincount(labels, minlength=len(data.classes))
        order = np.argsort(-pool.chances, kind="stable")
        rest = order[~np.isin(order, [*answers])]
        items = rest[~pool.is_unknown[rest]]
        drift = _drift(history, items.tolist())
        unknown = len(rest) - len(items)
        return cls(pool, order.argsort(), items, unknown, unasked.checks, labelled, drift)

    def surest(self, count: int) -> dict[int, int]:
        return {item: int(self.pool.labels[item]) for item in self.items[:count].tolist()}

    def spot_check(self, count: int) -> SpotCheck:
        """Judge the surest predictions, by the checked items that would be among them."""
        checked = np.array([*self.checks], dtype=np.intp)
        is_judged = ~self.pool.is_unknown[checked]
        if count < len(self.items):
            is_judged &= self.ranks[checked] < self.ranks[self.items[count]]
        return SpotCheck.of(self.pool.labels[checked], [*self.checks.values()], is_judged)

    @property
    def advice(self) -> tuple[str, str]:
        """Say whether more answers are likely to help, and why."""
        if self.unknown and not len(self.items):
            return "Nothing is predicted", "You would probably know none of the other items."
        if not len(self.items):
            return "Every item has your answer", "Nothing is left to predict."
        if (changed := self.drift) is None:
            return "Too early to tell if answers help", f"Give a class to {STRETCH} of its queries."
        fact = f"Your last {STRETCH} labels changed {changed:.1%} of its predictions"
        if not self.labelled.all():
            return "A class has no label yet", f"{fact}. Shift+click an example on a map."
        if changed <= SETTLED:
            return "More answers have stopped helping", f"{fact}, so they gained no more than that."
        return "More answers may still help", f"{fact}. At {SETTLED:.0%} or less, you could stop."


def _drift(history: History, rest: list[int]) -> float | None:
    """A ⊥ changes no prediction, so a stretch counts labels and not queries."""
    queries = history.run.queries
    labels = [n for n, query in enumerate(queries) if query.reply is not ABSTAIN]
    if len(labels) < STRETCH or not rest:
        return None
    points, ends = history.run.data.points_of(rest), (labels[-STRETCH], len(queries))
    old, new = (history.learner_at(n).classifier.scores(points).argmax(axis=1) for n in ends)
    return float(np.mean(old != new))
