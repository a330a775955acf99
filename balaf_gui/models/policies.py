"""Policies on a tiny pool with exact priors: Theorems 1 and 2 of Nguyen et al. (2019).

The utility of a path is 1 − P(its replies), with ⊥ as one reply: Eq. 3 and 6 are greedy for that.
Eq. 4, read to the letter, also counts the label hidden behind a ⊥.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from math import e
from typing import Final, NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.events import ABSTAIN, Reply

GUARANTEE: Final = 1 - 1 / e
REPLIES: Final[tuple[Reply, ...]] = (0, 1, ABSTAIN)
_UNASKED = len(REPLIES)
_TIE = 1e-12
_NOTHING = 1e-9

Path = tuple[tuple[int, Reply], ...]
"""A path lists the items asked so far, each with its reply."""


class Objective(Enum):
    AVERAGE = "Average case"
    WORST = "Worst case"


@dataclass(frozen=True, eq=False)
class ExactPosterior:
    """Labellings and rates of ⊥ have independent distributions. Weights need not sum to 1."""

    labellings: Ints
    """The shape is (hypotheses, items), and each label is 0 or 1."""
    label_weights: Floats
    rates: Floats
    """The shape is (hypotheses, items)."""
    rate_weights: Floats

    @property
    def items(self) -> int:
        return int(self.labellings.shape[1])

    def given(self, item: int, reply: Reply) -> "ExactPosterior":
        """Update as Algorithm 1 does: a label changes both distributions, and ⊥ only the rates'."""
        labels, rates = self.label_weights, self.rate_weights
        if reply is ABSTAIN:
            rates = rates * self.rates[:, item]
        else:
            labels = labels * (self.labellings[:, item] == reply)
            rates = rates * (1 - self.rates[:, item])
        return ExactPosterior(self.labellings, labels, self.rates, rates)

    @cached_property
    def chances(self) -> Floats:
        """Return, by (item, reply), (1 − r̃) p(y|x) for each label and r̃ for ⊥."""
        labels, rates = (each / each.sum() for each in (self.label_weights, self.rate_weights))
        answered = rates @ (1 - self.rates)
        zero, one = labels @ (1 - self.labellings), labels @ self.labellings
        return np.array([answered * zero, answered * one, rates @ self.rates]).T


class PolicyTree(NamedTuple):
    """This is a policy from some path on. It ends with the budget, or when no reply is in doubt."""

    path: Path
    chance: float
    belief: ExactPosterior
    item: int | None = None
    branches: tuple["PolicyTree", ...] = ()
    """There is a branch for each reply that can happen."""
    is_greedy: bool = True
    """This is true if the criterion rates no other item above this one."""

    def leaves(self) -> Iterator["PolicyTree"]:
        if not self.branches:
            yield self
        for branch in self.branches:
            yield from branch.leaves()

    def utility(self, case: Objective) -> float:
        """Return the policy's utility, by Eq. 5 or Eq. 7."""
        chances = [leaf.chance for leaf in self.leaves()]
        return 1 - (sum(p * p for p in chances) if case is Objective.AVERAGE else max(chances))


def gains(belief: ExactPosterior, case: Objective) -> Floats:
    """Return each item's Eq. 3, or 1 minus Eq. 6, so that in both cases the largest is asked."""
    chances = belief.chances
    return np.asarray(1 - ((chances**2).sum(1) if case is Objective.AVERAGE else chances.max(1)))


def greedy(prior: ExactPosterior, budget: int, case: Objective) -> PolicyTree:
    """Build BALAF's policy. Of items that tie, it asks the first."""
    return _grow(prior, budget, case, lambda path, items: items)


def optimal(prior: ExactPosterior, budget: int, case: Objective) -> PolicyTree:
    """Build an optimal policy. Among equally good items it asks the one that BALAF prefers."""
    losses = _least_losses(prior, budget, case)

    def best(path: Path, items: list[int]) -> list[int]:
        state: list[int | slice] = [_UNASKED] * prior.items
        for item, reply in path:
            state[item] = REPLIES.index(reply)
        after = losses[-len(path) - 2]
        found = [
            float(_over_replies(after[(*state[:item], slice(None), *state[item + 1 :])], case))
            for item in items
        ]
        least = min(found) * (1 + _TIE)
        return [item for item, loss in zip(items, found, strict=True) if loss <= least]

    return _grow(prior, budget, case, best)


def ratio(prior: ExactPosterior, budget: int, case: Objective) -> float:
    """Return greedy ÷ optimal utility, which the theorems put above `GUARANTEE`."""
    best = 1 - float(_least_losses(prior, budget, case)[-1].flat[-1])
    return share(greedy(prior, budget, case).utility(case), best)


def share(utility: float, best: float) -> float:
    """Return the greedy utility's share of the optimal one, or 1 if there is nothing to learn."""
    return utility / best if best > _NOTHING else 1.0


def _grow(
    prior: ExactPosterior,
    budget: int,
    case: Objective,
    allowed: Callable[[Path, list[int]], list[int]],
) -> PolicyTree:
    def grown(path: Path, chance: float, belief: ExactPosterior) -> PolicyTree:
        if len(path) == budget:
            return PolicyTree(path, chance, belief)
        asked, gain = dict(path), gains(belief, case).tolist()
        in_doubt = [x for x in range(prior.items) if x not in asked and gain[x] > _TIE]
        if not in_doubt:
            return PolicyTree(path, chance, belief)
        items = allowed(path, in_doubt)
        most = max(gain[x] for x in items)
        item = next(x for x in items if gain[x] >= most - _TIE)
        branches = tuple(
            grown((*path, (item, reply)), chance * p, belief.given(item, reply))
            for reply, p in zip(REPLIES, belief.chances[item].tolist(), strict=True)
            if p > _TIE
        )
        is_greedy = most >= max(gain[x] for x in in_doubt) - _TIE
        return PolicyTree(path, chance, belief, item, branches, is_greedy)

    return grown((), 1.0, prior)


def _least_losses(prior: ExactPosterior, budget: int, case: Objective) -> list[Floats]:
    """Return, for 0, 1, … queries to go, the least that each state takes off a utility of 1.

    A state has an axis for each item, which holds its reply or `_UNASKED`. The order in which
    replies came does not matter, so this covers every policy.
    """
    f, r = prior.labellings, prior.rates
    chance = _mixture(prior.label_weights, np.stack([1 - f, f, f**0, f**0], axis=2))
    chance *= _mixture(prior.rate_weights, np.stack([1 - r, 1 - r, r, r**0], axis=2))
    losses = [chance**2 if case is Objective.AVERAGE else chance]
    for _ in range(min(budget, prior.items)):
        least = losses[-1].copy()
        for item in range(prior.items):
            unasked = least.swapaxes(0, item)[_UNASKED:]
            np.minimum(unasked, _over_replies(losses[-1].swapaxes(0, item), case), out=unasked)
        losses.append(least)
    return losses


def _mixture(weights: Floats, likelihoods: Floats) -> Floats:
    """Compute the chance of every state from an array over (hypotheses, items, item states)."""
    hypotheses, items, sides = likelihoods.shape
    joint = (weights / weights.sum())[:, None]
    for item in range(items):
        joint = (joint[:, :, None] * likelihoods[:, item, None]).reshape(hypotheses, -1)
    return np.asarray(joint.sum(axis=0).reshape((sides,) * items))


def _over_replies(losses: Floats, case: Objective) -> Floats:
    replies = losses[:_UNASKED]
    return np.asarray(replies.sum(axis=0) if case is Objective.AVERAGE else replies.max(axis=0))
