"""Random priors, and a search for those on which BALAF falls furthest short of the best policy.

Both use round numbers, so that a result can be read and typed in again.
"""

from collections.abc import Iterator
from itertools import count
from math import log

import numpy as np

from balaf_gui.core.randomness import KeyedRandom
from balaf_gui.models.policies import ExactPosterior, Objective, ratio

_WEIGHTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 50, 100, 200)
_RATES = (0, 0, 0, 0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1, 1)
_ROUND = 1000
_HEAT = {False: 0.004, True: 0.015}
"""The annealing temperature is higher in a lopsided round, where a move changes the ratio more."""
_LABELS = 0.8
"""This share of the moves changes the prior over labellings."""


def random_prior(items: int, labellings: int, rates: int, seed: int) -> ExactPosterior:
    def draws(role: str, *shape: int) -> np.ndarray:
        return KeyedRandom(seed, role).uniforms(int(np.prod(shape))).reshape(shape)

    return ExactPosterior(
        (draws("labellings", labellings, items) < 0.5).astype(np.intp),
        np.ceil(9 * draws("label weights", labellings)),
        np.floor(10 * draws("rates", rates, items) ** 2) / 10,
        np.ceil(9 * draws("rate weights", rates)),
    )


def harder(
    start: ExactPosterior, budget: int, case: Objective, seed: int
) -> Iterator[tuple[ExactPosterior, float]]:
    """Yield after each try the hardest prior so far, of the same size, and its ratio.

    Simulated annealing, in rounds. Every other round begins afresh, with one labelling far likelier
    than the rest and no ⊥: asking is then maximum coverage, where greed is known to do worst.
    """
    best = now = start, ratio(start, budget, case)
    draws, rows = KeyedRandom(seed, "harder"), len(start.labellings)
    for step in count():
        rounds, within = divmod(step, _ROUND)
        is_lopsided = rounds % 2 == 1 and rows > 1
        if within == 0:
            fresh = _lopsided(start, seed + rounds) if is_lopsided else best[0]
            now = fresh, ratio(fresh, budget, case)
        what, row, item, value, luck = (draws.toss(5 * step + k) for k in range(5))
        if is_lopsided:  # Only the unlikely labellings move.
            what, row, value = what * _LABELS, (1 + row * (rows - 1)) / rows, value / 2
        tried = _moved(now[0], what, row, item, value)
        found = ratio(tried, budget, case)
        if found <= now[1] - _HEAT[is_lopsided] * (1 - within / _ROUND) * log(luck):
            now = tried, found
        if now[1] < best[1] - 1e-9:
            best = now
        yield best


def _lopsided(like: ExactPosterior, seed: int) -> ExactPosterior:
    drawn = random_prior(like.items, len(like.labellings), len(like.rates), seed)
    weights = np.array([_WEIGHTS[-1], *drawn.label_weights[1:]])
    labellings = drawn.labellings & np.roll(drawn.labellings, 1, axis=0)
    labellings[0] = 0
    return ExactPosterior(labellings, weights, 0 * drawn.rates, drawn.rate_weights)


def _moved(
    prior: ExactPosterior, what: float, row: float, item: float, value: float
) -> ExactPosterior:
    """Return the prior with one number changed. The other arguments are uniform draws."""
    f, p = prior.labellings.copy(), prior.label_weights.copy()
    r, q = prior.rates.copy(), prior.rate_weights.copy()
    if what < 0.55:
        f[int(row * len(f)), int(item * prior.items)] ^= 1
    elif what < _LABELS:
        p[int(row * len(p))] = _WEIGHTS[int(value * len(_WEIGHTS))]
    elif what < 0.96:
        r[int(row * len(r)), int(item * prior.items)] = _RATES[int(value * len(_RATES))]
    else:
        q[int(row * len(q))] = _WEIGHTS[int(value * len(_WEIGHTS))]
    return ExactPosterior(f, p, r, q)
