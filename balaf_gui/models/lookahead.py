"""How much one more label would raise the accuracy of a logistic model, foreseen without a refit.

This is expected error reduction, with a second model q as the judge. A label y at x moves p and q
at every item z, each along its posterior covariance of z with x. Then

    gain(x) = Σ_y q(y|x) × the mean over z of (how far p turns to y at z) × (q′(y|z) − q′(y*|z))

where q′ is q after that label, and y* is the class other than y that p likes best at z. With more
than two classes, only the logit of y is moved.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit, log_ndtr, logit, ndtr

from balaf_gui.core.arrays import Floats, Ints, Matrix, Points
from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.laplace import Laplace
from balaf_gui.models.logistic import MapLogistic
from balaf_gui.models.probit import Probit

PROBES = 96
"""The mean over z is taken on so many items of the pool."""
SOFTNESS = 0.3
"""p predicts y to the degree sigmoid(margin ÷ this), so that a near miss counts too."""
_PROBIT_SLOPE = 0.8
"""tanh(0.8 t) is within 0.04 of 2Φ(t) − 1, and much quicker."""


@dataclass(frozen=True, eq=False)
class Lookahead:
    p: Laplace
    probes: Ints
    _priors: WeakKeyDictionary[Points, Floats] = field(default_factory=WeakKeyDictionary)
    """This is q's prior covariance of the probes with the points."""

    @classmethod
    def prior(cls, kernel: Kernel, pool: Points, classes: int, seed: int) -> "Lookahead":
        probes = KeyedRandom(seed, "probes").shuffled(np.arange(len(pool)))[:PROBES]
        return cls(Laplace.prior(kernel, pool, classes), probes)

    def given(self, item: int, label: int) -> "Lookahead":
        return replace(self, p=self.p.given(item, label))

    def gains(self, points: Points, q: Mapping[int, Probit]) -> Floats:
        """Each model of q tells a class from the rest. Of two classes, only the second has one."""
        pool, probes = self.p.pool, self.probes
        fitted = MapLogistic.probabilities(self.p, points).clip(1e-12, 1 - 1e-12)
        scores, variances = self.p.scores(pool)[probes], self.p.variances(points)
        believed = np.array([model.chances(pool)[probes] for model in q.values()]).T
        gains, chances = [], []
        for output, (own, judge) in enumerate(q.items()):
            of_p = np.asarray(self.p.covariances(probes, points, output), np.float32)
            of_q = self._judges_covariances(judge, points)
            means, spreads = judge.latent(points)
            for label, sign in ((0, -1), (1, 1)) if len(q) == 1 else ((own, 1),):
                margins, rivals = _margins(scores, label)
                pull = _logistic_pull(logit(fitted[:, label]), variances[:, output])
                turn = _moved(margins, of_p, pull, 0.5 / SOFTNESS)
                turn -= np.tanh(margins * 0.5 / SOFTNESS)[:, None]
                slopes = _PROBIT_SLOPE / np.sqrt(1 + judge.variances[probes])
                pull = _probit_pull(sign * means, spreads)
                lead = _moved(sign * judge.means[probes], of_q, pull, slopes)
                if len(q) > 1:  # Of the chance that z is not y, the rival has only a part.
                    rest = believed.sum(axis=1) - believed[:, own] + 1e-12
                    part = believed[np.arange(len(probes)), rivals] / rest
                    lead -= (1 - lead) * ((part - 1) / 2).astype(np.float32)[:, None]
                gains.append(np.einsum("zx,zx->x", turn, lead) / (2 * len(probes)))
                chances.append(ndtr(sign * means / np.sqrt(1 + spreads)) + 1e-300)
        return np.asarray(np.average(gains, axis=0, weights=chances))

    def _judges_covariances(self, judge: Probit, points: Points) -> Floats:
        if points not in self._priors:
            self._priors[points] = judge.covariance.between(self.probes, points)
        explained = judge.rows_at(judge.pool)[:, self.probes].T @ judge.rows_at(points)
        return np.asarray(self._priors[points] - explained, np.float32)

    def kernel_rows(self, answers: int) -> int:
        return self.p.kernel_rows(answers) + 4 * PROBES


def _margins(scores: Floats, label: int) -> tuple[Floats, Ints]:
    """Return this label's lead in logits over the best other class, and that class."""
    others = np.where(np.arange(scores.shape[1]) == label, -np.inf, scores)
    return scores[:, label] - others.max(axis=1), others.argmax(axis=1)


def _moved(values: Floats, covariances: Matrix, pulls: Floats, slopes: Floats | float) -> Floats:
    """Return tanh(slope × (value + covariance × pull)), shaped (probes, points)."""
    moved = covariances * pulls.astype(np.float32)
    moved += values.astype(np.float32)[:, None]
    moved *= np.asarray(slopes, np.float32).reshape(-1, 1)
    return np.tanh(moved, out=moved)


def _logistic_pull(logits: Floats, variances: Floats) -> Floats:
    """Return a new answer's weight in the MAP fit: the root of a = sigmoid(−logit − variance a).

    Newton's method starts where the sigmoid is ½ or below, from which it cannot overshoot.
    """
    pull = np.clip(-logits / (variances + 1e-12), 0, 0.5)
    for _ in range(12):
        wrong = expit(-logits - variances * pull)
        pull += (wrong - pull) / (1 + variances * wrong * (1 - wrong))
    return pull


def _probit_pull(means: Floats, variances: Floats) -> Floats:
    """Return the weight of a new yes in the posterior mean."""
    width = np.sqrt(1 + variances)
    z = means / width
    return np.exp(-(z * z + np.log(2 * np.pi)) / 2 - log_ndtr(z)) / width
