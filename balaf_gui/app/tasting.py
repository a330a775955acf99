"""The tour's experiment: a row of bananas, a taster, and the learners that choose what to taste.

The learners are the usual pool learners, run by the engine. Their model of the labels is the
exact posterior over the places at which "ready" can begin.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Points
from balaf_gui.core.data import Items
from balaf_gui.core.events import Query
from balaf_gui.datasets.fruit import Fruit, FruitData
from balaf_gui.engine.run import Run
from balaf_gui.learners.pool import pool_learner
from balaf_gui.models.base import NO_ITEMS, Model
from balaf_gui.scenario.build import build
from balaf_gui.scenario.schema import FORMAT, ScenarioSpec

TASTES = 5
BANANAS = 2**TASTES - 1
"""Halving always finds the first ready one among this many."""
RIPENESS = (np.arange(BANANAS) + 0.5) / BANANAS
_RATE_MODEL = {"kernel": "rbf", "prior_variance": 10.0, "gamma": 20.0}


class BananaRow(FruitData):
    @cached_property
    def pool(self) -> Items:
        positions, labels = self.shape(RIPENESS[:, None], related_only=False)
        return Items(Points(positions), positions, labels, labels)


@dataclass(frozen=True, eq=False)
class ThresholdPosterior(Model):
    """Every place of the threshold that fits the labels is as likely as any other."""

    @property
    def doubt(self) -> range:
        start = self.items[self.labels == 0].max(initial=-1) + 1
        return range(start, self.items[self.labels == 1].min(initial=BANANAS))

    def probabilities(self, points: Points) -> Floats:
        doubt, places = self.doubt, np.floor(points.dense()[:, 0] * BANANAS)
        ready = np.clip((places - doubt.start + 1) / (len(doubt) + 1), 0, 1)
        return np.column_stack([1 - ready, ready])


class Taste(NamedTuple):
    query: Query
    doubt: range
    rates: Floats | None
    """r̃ for each banana, if the learner has one."""


class Taster(NamedTuple):
    first_ready: int
    unsure: range = range(0)

    def tastes(self, learner: dict[str, Any], seed: int = 0) -> list[Taste]:
        ends = {"low": self.unsure.start / BANANAS, "high": self.unsure.stop / BANANAS}
        blind = {"kind": "regions", "regions": [{"kind": "interval", **ends}]}
        fruit = Fruit(threshold=self.first_ready / BANANAS, pool_size=BANANAS)
        scenario = ScenarioSpec.model_validate(
            {
                "format": FORMAT,
                "seed": seed,
                "budget": BANANAS,
                "dataset": fruit,
                "oracle": blind if self.unsure else {"kind": "perfect"},
                "model": _RATE_MODEL,
                "learners": [learner],
            }
        )
        experiment = build(scenario, BananaRow(fruit, seed))
        chooser = pool_learner(experiment.learners[0])
        assert chooser is not None
        chooser.p = belief = ThresholdPosterior(chooser.pool, 2, NO_ITEMS, NO_ITEMS)
        run, tastes = Run(chooser, experiment.oracle, experiment.data, BANANAS), []
        while belief.doubt and isinstance(query := run.step(), Query):
            assert isinstance(chooser.p, ThresholdPosterior)
            belief = chooser.p
            rates = chooser.rates(chooser.pool) if chooser.rate_prior and self.unsure else None
            tastes.append(Taste(query, belief.doubt, rates))
        return tastes
