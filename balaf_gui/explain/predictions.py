"""A learner's predictions, with the chance r̃ that the labeller would not know the item."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Floats, Ints, Points
from balaf_gui.core.data import Dataset
from balaf_gui.core.events import ABSTAIN, Event, Given, Query, Relabel
from balaf_gui.core.protocols import Learner
from balaf_gui.explain.learners import layers_of
from balaf_gui.learners.pool import pool_learner
from balaf_gui.models.prior import Replies
from balaf_gui.models.spec import ModelSpec
from balaf_gui.scenario.build import Experiment

COLUMNS = "prediction", "probability", "abstention"
PREDICTED, UNKNOWN = "predicted", "probably unknown"
_DIGITS = 4


class Predictions(NamedTuple):
    labels: Ints
    chances: Floats
    is_probability: bool
    """A version space's chances only say whether its hypotheses agree."""
    abstention: Floats
    """r̃ is rounded as in an export, so that a row's status agrees with its number."""

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        index: int,
        learner: Learner,
        events: Sequence[Event],
        points: Points,
    ) -> "Predictions":
        """Predict with the scenario's learner of this index, after it has learned these events."""
        scenario, spec = experiment.scenario, experiment.scenario.learners[index]
        model, belief = spec.own_model or scenario.model, layers_of(learner, points).belief
        rates = abstention_rates(learner, events, model, experiment.data, scenario.seed, points)
        if not (any(_abstained(events).values()) or spec.prior_file or spec.knows_abstention):
            rates = np.minimum(rates, 0.5)  # Far from the labels, a linear r̃ can rise with no ⊥.
        labels = belief.scores.argmax(axis=1)
        chances = belief.probabilities[np.arange(len(labels)), labels]
        return cls(labels, chances, belief.is_probability, rates.round(_DIGITS))

    @property
    def is_unknown(self) -> Bools:
        return self.abstention > 0.5

    def cells(self, classes: Sequence[str]) -> list[tuple[str, float | str, float]]:
        """Return each point's values for `COLUMNS`."""
        chances = self.chances.round(_DIGITS).tolist()
        return [
            (classes[label], chance if self.is_probability else "", rate)
            for label, chance, rate in zip(
                self.labels, chances, self.abstention.tolist(), strict=True
            )
        ]


def abstention_rates(
    learner: Learner,
    events: Sequence[Event],
    model: ModelSpec,
    data: Dataset,
    seed: int,
    points: Points,
) -> Floats:
    """Return the learner's own r̃, or else one that is fitted to the same replies.

    With several labellers it is always fitted, and is the chance that none of those asked knows.
    """
    own = pool_learner(learner)
    if own and own.has_rates and not any(isinstance(e, Query) and e.labeller for e in events):
        return np.array(own.rates(points))
    abstained = _abstained(events)
    replies = Replies(data.points_of([*abstained]), np.array([*abstained.values()], dtype=bool))
    fitted = model.rate_model(data.pool.points, replies if abstained else None, seed)
    return np.array(fitted.probabilities(points)[:, 1])


def _abstained(events: Sequence[Event]) -> dict[int, bool]:
    """Say of each item that has a reply whether it still has no label."""
    abstained: dict[int, bool] = {}
    for event in events:
        if isinstance(event, Query) and not event.shown:
            abstained[event.item] = abstained.get(event.item, True) and event.reply is ABSTAIN
        elif isinstance(event, Given | Relabel):
            abstained |= {item: False for item, *_ in event.free_labels()}
    return abstained
