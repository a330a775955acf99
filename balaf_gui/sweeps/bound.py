"""Theorem 1 of Huang et al. (2016), worked out for each setting of a sweep.

With probability 1 − δ, EPICAL makes at most M_CAL + M̄ + (3/β) ln(4/δ) queries. The formulas are
the paper's as printed. Working out θ and θ̄ for a scenario is ours.
"""

from enum import Enum
from math import inf, log
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Bools, Floats
from balaf_gui.core.data import NO_CLASS
from balaf_gui.core.errors import BalafError
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.plane import Plane
from balaf_gui.datasets.uniform_line import UniformLine
from balaf_gui.learners.epical import Epical
from balaf_gui.learners.oracular_epical import OracularEpical
from balaf_gui.models.hypotheses import coefficient, whole_class
from balaf_gui.oracles.doubting import Doubting
from balaf_gui.oracles.epiphany import Epiphany
from balaf_gui.oracles.perfect import Perfect
from balaf_gui.oracles.shapes import Interval, RegionSpec
from balaf_gui.scenario.schema import ScenarioSpec
from balaf_gui.sweeps.plan import Plan
from balaf_gui.sweeps.regret import REGRETS
from balaf_gui.sweeps.summary import Summary

SAMPLE = 10_000
MAX_ESTIMATES = 16
_MIN_KNOWN = 1000
_UNREALIZABLE = "no hypothesis gives every true label"


class Theory(Enum):
    """These are the paper's results that a sweep can draw. `regret.py` works out the last two."""

    QUERIES = "Theorem 1"
    REGRET = "Theorem 5"
    WAIT = "Corollary 7"


def theory_of(summary: Summary) -> Theory:
    """Choose the one that speaks of this measure and these learners."""
    if summary.measure in REGRETS:
        return Theory.REGRET
    kinds = {type(learner) for learner in summary.plan.fullest.learners}
    return Theory.WAIT if OracularEpical in kinds and Epical not in kinds else Theory.QUERIES


class Coefficients(NamedTuple):
    dimension: int
    whole: float
    """This is θ, the disagreement coefficient of the whole space."""
    known: float
    """This is θ̄, the coefficient of the known part of the space, or 0 if no part is known."""
    is_exact: bool


class Bound(NamedTuple):
    learner: int
    coefficients: Coefficients
    terms: tuple[float, float, float]
    """The terms are M_CAL, M̄, and the wait for the epiphany."""


def cal_queries(theta: float, dimension: int, epsilon: float, delta: float) -> float:
    rounds = log(1 / epsilon)
    return theta and theta * (dimension * log(theta) + log(4 / delta * rounds)) * rounds


def bounds(plan: Plan, delta: float) -> tuple[Bound | str, ...]:
    """Return for each setting the bound on its first EPICAL learner, or why there is none."""
    problems: dict[object, Coefficients | str] = plan.cache.get(Coefficients, dict)
    return plan.cache.get(
        (Bound, delta), lambda: tuple(_bound(s.scenario, delta, problems) for s in plan.settings)
    )


def _bound(
    scenario: ScenarioSpec, delta: float, problems: dict[object, Coefficients | str]
) -> Bound | str:
    data, oracle = scenario.dataset, scenario.oracle
    own = [(k, spec) for k, spec in enumerate(scenario.learners) if type(spec) is Epical]
    own = [(k, spec) for k, spec in own if spec.fork is None]
    if not own:
        return "it is about EPICAL, and no learner is"
    if not isinstance(data, UniformLine | Plane):
        return "it needs endless draws from the line or the plane, not a fixed pool"
    if not isinstance(oracle, Epiphany | Perfect):
        return "it needs an oracle that has epiphanies, or a perfect one"
    if isinstance(oracle, Doubting) and oracle.doubt:
        return "it needs epiphanies that last"
    if oracle.noise:
        return "the labels are noisy"
    regions, beta = (oracle.regions, oracle.beta) if isinstance(oracle, Epiphany) else ((), 1.0)
    if len(regions) > 1:
        return "it is about one unknown region, and there are several"
    if regions and beta < 1e-12:
        return "it is infinite at β = 0"
    index, learner = own[0]
    problem = data, learner.hypotheses, regions[0] if regions else None
    if isinstance(data, UniformLine) and isinstance(problem[2], Interval | None):
        found = _exact(data, learner.hypotheses, problem[2])
    elif problem in problems or len(problems) < MAX_ESTIMATES:
        found = problems[problem] = problems.get(problem) or _estimated(*problem)
    else:
        return f"θ is estimated for only the first {MAX_ESTIMATES} datasets and regions"
    if isinstance(found, str):
        return found
    d, epsilon = found.dimension, learner.epsilon
    cal = cal_queries(found.whole, d, epsilon, delta)
    if not regions:
        return Bound(index, found, (cal, 0.0, 0.0))
    induced = cal_queries(found.known, d, epsilon / 2, delta)
    return Bound(index, found, (cal, induced, 3 / beta * log(4 / delta)))


def _exact(line: UniformLine, hypotheses: str, unknown: Interval | None) -> Coefficients | str:
    name = "thresholds" if hypotheses == "auto" else hypotheses
    if name not in ("thresholds", "intervals"):
        return f"{name} do not fit data on a line"
    end = min(line.threshold + (line.width or 1), 1)
    parts = (0, line.threshold), (line.threshold, end), (end, 1)
    whole = [high - low for low, high in parts]
    if name == "thresholds" and whole[2] > 1e-12:
        return _UNREALIZABLE
    left, right = (unknown.low, unknown.high) if unknown else (0, 0)
    known = [high - low - max(min(high, right) - max(low, left), 0) for low, high in parts]
    thetas = [
        coefficient.on_a_line(name, *(round(mass, 12) for mass in masses))
        if sum(masses) > 1e-12
        else 0.0
        for masses in (whole, known)
    ]
    if inf in thetas:
        return "the disagreement coefficient is infinite when no known point is positive"
    return Coefficients(coefficient.VC_DIMENSIONS[name], thetas[0], thetas[1], True)


def _estimated(
    spec: UniformLine | Plane, hypotheses: str, unknown: RegionSpec | None
) -> Coefficients | str:
    data = spec.model_copy(update={"pool_size": SAMPLE}).build(Request(0))
    try:
        name = Epical.model_validate({"hypotheses": hypotheses}).hypothesis_class(data.features)
        known = unknown.build(data).depth(data.pool) < 0 if unknown else np.ones(SAMPLE, dtype=bool)
    except BalafError:
        return "the learner or the region does not fit the data"
    x, labels = data.pool.points.matrix, data.pool.labels
    if np.any(labels == NO_CLASS):
        return "no epiphany gives the unrelated points a label"
    if not whole_class(name, data.features).can_fit(x, labels):
        return _UNREALIZABLE
    whole = _estimate(name, x, labels == 1)
    part = whole if known.all() else _estimate(name, x[known], labels[known] == 1)
    if whole is None or part is None:
        return "too few known points of one class to estimate the disagreement coefficient"
    return Coefficients(coefficient.VC_DIMENSIONS[name], whole, part, False)


def _estimate(name: str, x: Floats, positive: Bools) -> float | None:
    if not len(x):
        return 0.0
    rarer = min(positive.mean(), 1 - positive.mean())
    if len(x) < _MIN_KNOWN or (name != "thresholds" and rarer < coefficient.MIN_RADIUS):
        return None
    return coefficient.estimated(name, x, positive)


def in_words(bound: Bound | str) -> str:
    if isinstance(bound, str):
        return f"Theorem 1 gives no bound here: {bound}."
    d, whole, known, is_exact = bound.coefficients
    sign, terms = "=" if is_exact else "≈", " + ".join(f"{term:,.0f}" for term in bound.terms)
    return (
        f"Theorem 1 allows {terms} ≈ {sum(bound.terms):,.0f} queries here "
        f"(d = {d}, θ {sign} {whole:.3g}, and {known:.3g} on the known part)."
    )
