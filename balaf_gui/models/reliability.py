"""Who is right: a belief about each labeller's share of right labels. This is ours, not a paper's.

A label is judged by all that does not depend on it: other people's labels of the same item, and a
kernel ridge regression on the other items. If those give it the chance P among K classes, its
likelihood under the reliability a is a P + (1 − a)(1 − P) / (K − 1). The beliefs about the people
and about the items are updated in turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit, logit, logsumexp

from balaf_gui.core.arrays import Bools, Floats, Ints, Points, Span
from balaf_gui.core.events import SOLE_LABELLER
from balaf_gui.models.kernels import Kernel
from balaf_gui.models.newton import link

RELIABILITIES = np.linspace(0.01, 0.99, 50)
DOUBTED_BELOW = 2 / 3
"""Someone who is right less often than this counts as careless or contrary."""
_KINDS = ((0.6, 0.98, 0.04), (0.2, 0.85, 0.07), (0.14, 0.5, 0.1), (0.06, 0.1, 0.1))
"""The prior mixes careful, sloppy, careless and contrary people: each share, centre and width."""
_BUMPS = [
    (w, np.exp(-(((RELIABILITIES - centre) / width) ** 2) / 2)) for w, centre, width in _KINDS
]
PRIOR: Floats = np.sum([w * bump / bump.sum() for w, bump in _BUMPS], axis=0)
_ROUNDS = 6
_MAX_ITEMS = 600
"""Features speak only about this many of the items that were labelled last."""
_RIDGE = 0.3
_SHARPNESS = np.array([0, 0.5, 1, 2, 3, 5, 8])
"""The regression's output is scaled by a mean of these, weighted by how well each explains."""
_CONFUSION_PRIOR = 4.0
_BORDERLINE = 0.1
"""This share of the items is expected to be so unclear that everybody guesses."""


@dataclass(frozen=True, eq=False)
class Judgement:
    names: tuple[str, ...]
    beliefs: Floats
    """Each labeller has a distribution over `RELIABILITIES`."""
    items: Ints
    """These are the distinct items, in rising order."""
    by_votes: Floats
    """Each item has a distribution over the classes, from its own weighted labels alone."""
    by_features: Floats
    """These are the logits of its prior, from the other items."""
    votes: tuple[Ints, Ints, Ints]
    """Each label has the index of its item, the index of its labeller, and its class."""

    def belief(self, name: str) -> Floats:
        return self.beliefs[self.names.index(name)] if name in self.names else PRIOR

    def reliability(self, name: str) -> float:
        return float(self.belief(name) @ RELIABILITIES)

    def interval(self, name: str) -> Span:
        """Return the middle 80% of the belief."""
        low, high = RELIABILITIES[np.searchsorted(np.cumsum(self.belief(name))[:-1], (0.1, 0.9))]
        return float(low), float(high)

    def doubt(self, name: str) -> float:
        """Return the chance that this labeller is careless or contrary."""
        return float(self.belief(name)[RELIABILITIES < DOUBTED_BELOW].sum())

    def is_doubted(self, name: str) -> bool:
        return self.doubt(name) > 0.5

    @property
    def is_credible(self) -> Bools:
        """Say of each item whether its labels are worth learning from."""
        chance = 1 / self.by_votes.shape[1]
        return self.by_votes.max(axis=1) >= chance + (1 - chance) / 3

    def chances_of(self, item: int) -> Floats | None:
        """Return an item's distribution over the classes, if it has a label."""
        row = np.searchsorted(self.items, item)
        return self._chances[row] if item in self.items[row : row + 1] else None

    @cached_property
    def _chances(self) -> Floats:
        """Errors on a borderline item are not independent, so an even split must not look certain.

        As far as the labels look like guesses, all of them together count as one.
        """
        (truth, likelihoods), classes = self._confused, self.by_votes.shape[1]
        if_clear = logsumexp(likelihoods, axis=1, b=link(self.by_features), keepdims=True)
        labels = np.bincount(self.votes[0])[:, None]
        unclear = expit(logit(_BORDERLINE) - labels * np.log(classes) - if_clear)
        return (1 - unclear) * truth + unclear * link((likelihoods + self.by_features) / labels)

    @property
    def consensus(self) -> Floats:
        """Return each item's distribution over the classes, supposing that none is borderline."""
        return self._confused[0]

    @cached_property
    def _confused(self) -> tuple[Floats, Floats]:
        """Return the consensus, and the log-likelihood of each item's labels under each class.

        As in Dawid and Skene (1979), each labeller gets a confusion matrix here. Its prior is their
        reliability, so it matters only for people with many labels.
        """
        (at, who, said), classes = self.votes, self.by_votes.shape[1]
        right, same = (self.beliefs @ RELIABILITIES)[:, None, None], np.eye(classes)
        prior = _CONFUSION_PRIOR * (right * same + (1 - right) * (1 - same) / (classes - 1))
        by_item, by_cell = _sums(at), _sums(who * classes + said, prior[..., 0].size)
        truth = link(np.log(self.by_votes + 1e-300) + self.by_features)
        for _ in range(2 * _ROUNDS):
            counts = prior + (by_cell @ truth[at]).reshape(prior.shape)  # Person, label, truth.
            others = (counts[who, said] - truth[at]) / (counts.sum(axis=1)[who] - truth[at])
            likelihoods = by_item @ np.log(others.clip(1e-9))
            truth = link(likelihoods + self.by_features)
        return truth, likelihoods


def judge(
    kernel: Kernel, pool: Points, classes: int, items: Ints, said: Ints, labellers: Sequence[str]
) -> Judgement:
    """Judge these labels of the pool's items. A label of no named labeller is trusted."""
    distinct, at = np.unique(items, return_inverse=True)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(labellers))}
    who, each = np.array([numbers[name] for name in labellers]), np.arange(len(items))
    is_trusted = who == numbers.get(SOLE_LABELLER, -1)
    by_item, by_person = _sums(at), _sums(who)
    recent = np.array([*dict.fromkeys(at[::-1].tolist())][:_MAX_ITEMS])
    smoother, widths = _leaving_out(kernel, pool.take(distinct[recent]))

    def weighed(right: Floats) -> Floats:
        """Nobody counts for less than a guess, so a misjudged labeller's labels are not flipped."""
        right = np.where(is_trusted, RELIABILITIES[-1], right.clip(1 / classes))
        evidence = np.zeros((len(items), classes))
        evidence[each, said] = np.log(right * (classes - 1) / (1 - right))
        return evidence

    evidence = weighed(np.full(len(items), 0.8))
    for _ in range(_ROUNDS):
        votes = by_item @ evidence
        hints = np.zeros_like(votes)
        truth = link(votes[recent])
        hints[recent] = smoother @ (truth - 1 / classes) / widths
        fits = [np.log((link(s * hints[recent]) * truth).sum(axis=1)).sum() for s in _SHARPNESS]
        by_features = link(np.array([fits]))[0] @ _SHARPNESS * hints
        chance = link((votes + by_features)[at] - evidence)[each, said, None]
        own = np.log(RELIABILITIES * chance + (1 - RELIABILITIES) * (1 - chance) / (classes - 1))
        beliefs = np.log(PRIOR) + by_person @ own
        evidence = weighed(link(beliefs[who] - own) @ RELIABILITIES)
    by_votes = link(by_item @ evidence)
    people = tuple(numbers), link(beliefs)
    return Judgement(*people, distinct, by_votes, by_features, (at, who, said))


def _sums(groups: Ints, count: int = 0) -> sparse.csr_array:
    """Return the matrix that adds up the rows of each group."""
    shape = count or groups.max() + 1, len(groups)
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape)


def _leaving_out(kernel: Kernel, points: Points) -> tuple[Floats, Floats]:
    """Return the matrix that predicts each point's target from the others', and its deviation."""
    gram = kernel.between(points, points)
    scale = np.sqrt(gram.diagonal())
    inverse = linalg.inv(gram / scale / scale[:, None] + _RIDGE * np.eye(len(gram)))
    own = inverse.diagonal()[:, None]
    return np.eye(len(gram)) - inverse / own, 1 / np.sqrt(own)
