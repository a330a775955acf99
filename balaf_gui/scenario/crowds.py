"""What a scenario with several labellers needs: their recorded answers, and their known rates."""

import os
from collections.abc import Callable
from pathlib import Path

from balaf_gui.core.answers import CrowdAnswers
from balaf_gui.core.data import Dataset
from balaf_gui.core.errors import BalafError, Fix
from balaf_gui.core.files import beside
from balaf_gui.core.protocols import Oracle
from balaf_gui.datasets.answers import read_answers
from balaf_gui.datasets.base import Request
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.models.base import Model
from balaf_gui.models.logistic import Logistic
from balaf_gui.models.spec import ModelSpec
from balaf_gui.oracles.labellers import CrowdOracle
from balaf_gui.oracles.recorded import Recorded, RecordedCrowd
from balaf_gui.scenario.schema import ScenarioSpec

RecordingsReader = Callable[[Path, Dataset], tuple[CrowdAnswers, list[str]]]
"""It returns the answers in a recording or a folder of them, with notices.

A recording holds a scenario, so its reader lives in a higher layer and is handed down.
"""


def build_oracle(
    scenario: ScenarioSpec, data: Dataset, folder: Path, read_recordings: RecordingsReader | None
) -> Oracle:
    spec = scenario.oracle
    if not (isinstance(spec, Recorded) and spec.path):
        return spec.build(data, scenario.seed)
    path = beside(folder, spec.path)
    if os.path.isdir(path) or path.suffix.lower() == ".balaf":  # noqa: PTH112 (never raises)
        if read_recordings is None:
            raise BalafError("recordings cannot be read here. Use a table.", place=("path",))
        answers, notices = read_recordings(path, data)
    else:
        answers, notices = read_answers(spec.path, spec, data, Request(0, folder, cache=data.cache))
    if not any(own.queries for own in answers.values()):
        raise BalafError(
            " ".join(["has no answer about an item of the pool.", *notices]), file=path
        )
    return RecordedCrowd(answers, len(data.pool), notices)


def known_crowd_rates(
    spec: LearnerSpec, model: ModelSpec, data: Dataset, oracle: CrowdOracle, seed: int
) -> dict[str, Logistic | Model]:
    """Fit each labeller's r̃ to their true pattern, on the items that they can be asked about."""
    if spec.shares_rates:
        raise BalafError(
            "known rates are each labeller's own, so they cannot be shared.",
            place=("shared_abstention",),
            fix=Fix("Keep an r̃ for each", ("shared_abstention",), None),
        )
    pool, rates = data.pool.points, {}
    for name, items in oracle.askable.items():
        pattern = oracle.pattern_of(name)
        own = (pool, pattern) if items is None else (pool.take(items), pattern[items])
        rates[name] = model.known_rates(*own, seed)
    return rates
