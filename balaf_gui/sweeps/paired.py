"""Learners compared trial by trial. Within a trial they meet the same data and the same luck."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from balaf_gui.sweeps.results import STORED, Results
from balaf_gui.sweeps.summary import statistics


class Difference(NamedTuple):
    """This is the mean of learner − other, with Student's 95% interval. NaN needs more trials."""

    setting: int
    learner: int
    other: int
    measure: str
    trials: int
    mean: float
    low: float
    high: float


def differences(results: Results) -> Iterator[Difference]:
    """Yield one for each setting, ordered pair of its learners, and measure."""
    measured = {name: results.measure(name)[0] for name in (*STORED, *results.further_measures)}
    found = {
        (a, b, name): np.transpose(statistics(values[..., a] - values[..., b])[:4]).tolist()
        for a, b in permutations(range(results.plan.learners), 2)
        for name, values in measured.items()
    }
    for index, setting in enumerate(results.plan.settings):
        for a, b in permutations(range(len(setting.scenario.learners)), 2):
            for name in measured:
                trials, *interval = found[a, b, name][index]
                yield Difference(index, a, b, name, int(trials), *interval)
