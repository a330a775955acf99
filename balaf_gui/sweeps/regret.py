"""Theorem 5 and Corollary 7 of Huang et al. (2016), beside what Oracular-EPICAL really does.

With probability 1 − δ, every hypothesis of V has err(h) − err(h*) ≤ 4Δ*_t after t items, where

    Δ*_t = c₁ √(η_t err(h*)) + c₂ (η_t + b_t)

On the uniform line every error is exact: err(h) = noise + (1 − 2 noise) × the length that h labels
wrongly. Elsewhere regret is not measured.
"""

from math import e, sqrt

import numpy as np

from balaf_gui.datasets.uniform_line import UniformLine
from balaf_gui.engine.metrics import accuracy
from balaf_gui.engine.run import Run
from balaf_gui.learners.base import LearnerSpec
from balaf_gui.learners.oracular_epical import C1, C2, OracularEpical, OracularLearner
from balaf_gui.models.hypotheses.finite import Hypothesis
from balaf_gui.oracles.base import SimulatedSpec
from balaf_gui.oracles.doubting import Doubting
from balaf_gui.oracles.epiphany import Epiphany
from balaf_gui.scenario.schema import ScenarioSpec

REGRETS = ("regret", "worst_regret")
"""These are the regret of the hypothesis that it returns, and the largest in V."""
TERMS = ("bound_sample", "bound_noise", "bound_abstention")
"""These are 4 c₂ η_t, 4 c₁ √(η_t err(h*)) and 4 c₂ b_t."""
NOT_MEASURED = "Regret is measured only for the Oracular learners, on the uniform line."


def regrets(run: Run, scenario: ScenarioSpec) -> dict[str, float]:
    """Return the regrets at the end of a run and the terms of their bound, if they can be known."""
    learner, oracle = run.learner, scenario.oracle
    if not isinstance(learner, OracularLearner) or not isinstance(oracle, SimulatedSpec):
        return {}
    if not isinstance(scenario.dataset, UniformLine):
        return {}
    right = np.array([accuracy(Hypothesis(learner.H, h), run.data) for h in range(learner.H.size)])
    errors = oracle.noise + (1 - 2 * oracle.noise) * (1 - right)
    best, t = float(errors.min()), max(learner.t, 1)
    eta = float(learner.eta(np.array(t, dtype=float)))
    found = float(errors[learner.classifier.index]) - best, float(errors[learner.V].max()) - best
    terms = 4 * C2 * eta, 4 * C1 * sqrt(eta * best), 4 * C2 * learner.abstentions / t
    return dict(zip((*REGRETS, *TERMS), (*found, *terms), strict=True))


def guaranteed_learner(scenario: ScenarioSpec) -> int | str:
    """Return the first learner that Theorem 5 covers, or why there is none."""
    objections = [_objection(spec) for spec in scenario.learners]
    if not isinstance(scenario.dataset, UniformLine):
        return "true errors are known only on the uniform line"
    if not isinstance(scenario.oracle, SimulatedSpec):
        return "it needs one simulated oracle"
    if scenario.given_labels:
        return "it allows no given labels"
    return objections.index("") if "" in objections else objections[0]


def _objection(spec: LearnerSpec) -> str:
    if not isinstance(spec, OracularEpical) or not spec.counts_abstentions or spec.fork:
        return "it is about Oracular-EPICAL"
    return "" if spec.slack == 1 and spec.delta < 1 / e else "it needs a slack of 1 and δ < 1/e"


def epiphany_wait(scenario: ScenarioSpec) -> float | str:
    """Return Corollary 7's K/β as K (1/β − 1), the mean number of ⊥ that unlock every region."""
    oracle = scenario.oracle
    if not isinstance(oracle, Epiphany) or (isinstance(oracle, Doubting) and oracle.doubt):
        return "it needs an oracle whose epiphanies last"
    if oracle.beta < 1e-12:
        return "it is infinite at β = 0"
    return len(oracle.regions) * (1 / oracle.beta - 1)
