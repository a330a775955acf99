"""Who knows what, as the learner sees it: an r̃ for each of a few labellers, and whom to ask."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from balaf_gui.core.arrays import Floats, Ints, Points, Span
from balaf_gui.core.cache import Cache
from balaf_gui.core.events import ABSTAIN, Query
from balaf_gui.core.protocols import Learner
from balaf_gui.explain.layers import Abstention, Layers, RateSource
from balaf_gui.learners.pool import pool_learner
from balaf_gui.learners.routing import NOBODY
from balaf_gui.models.logistic import Logistic

MAX_SHOWN = 6
_TIE = 1e-9


class LabellerRates(NamedTuple):
    name: str
    abstention: Abstention
    """This is their r̃ on the grid or, where there is none, at the picture's items."""
    asked: Ints


class Reliability(NamedTuple):
    name: str
    mean: float
    interval: Span
    """The share of right labels lies here with a chance of 80%."""
    is_doubted: bool
    labels: int


class WhoKnows(NamedTuple):
    shown: tuple[LabellerRates, ...]
    """In a large crowd, these are the people who have been asked most."""
    labellers: int
    whom: Ints
    """Each point has the index of one of those shown, or `NOBODY` where they all tie."""
    claims: Floats
    """The shape is (shown, points). The largest in each column decides `whom`."""
    is_routed: bool
    """The learner goes by `whom`. Otherwise that is only who is likeliest to answer."""
    reliabilities: tuple[Reliability, ...]
    """If the learner weighs its labellers, these are all who have been asked."""

    @property
    def chances(self) -> Floats:
        """Return for each point the chance that its labeller answers."""
        rates = np.array([each.abstention.rate for each in self.shown])
        return np.asarray((1 - rates[self.whom, np.arange(len(self.whom))]) * (self.whom != NOBODY))


class WhoKnowsBuilder:
    """It keeps the latest maps, since a query changes only one of them."""

    def __init__(self, fit_rates: Callable[[Sequence[Query]], Logistic]) -> None:
        self._fit_rates = fit_rates
        self._maps = Cache(2 * MAX_SHOWN)

    def of(
        self, learner: Learner, queries: Sequence[Query], points: Points, layers: Layers
    ) -> WhoKnows | None:
        asked: dict[str, list[int]] = {name: [] for name in learner.labellers}
        for index, query in enumerate(queries):
            if query.labeller:
                asked.setdefault(query.labeller, []).append(index)
        if not asked:
            return None
        busiest = sorted(asked, key=lambda name: -len(asked[name]))[:MAX_SHOWN]
        shown = tuple(
            LabellerRates(
                name,
                self._rates(learner, name, tuple(queries[index] for index in own), points),
                np.array(own, dtype=np.intp),
            )
            for name, own in asked.items()
            if name in busiest
        )
        claim, inner = layers.claim, pool_learner(learner)
        claims = [claim(each.name) if claim else -each.abstention.rate for each in shown]
        is_tie = (np.ptp(claims, axis=0) < _TIE) & (len(shown) > 1)
        whom = np.where(is_tie, NOBODY, np.argmax(claims, axis=0))
        labels = Counter(query.labeller for query in queries if query.reply is not ABSTAIN)
        beliefs = (
            Reliability(n, j.reliability(n), j.interval(n), j.is_doubted(n), labels[n])
            for n, own in asked.items()
            if own and inner and (j := inner.judgement)
        )
        return WhoKnows(shown, len(asked), whom, np.array(claims), learner.ranks_pairs, (*beliefs,))

    def _rates(
        self, learner: Learner, name: str, own: tuple[Query, ...], points: Points
    ) -> Abstention:
        inner = pool_learner(learner)

        def rates() -> Abstention:
            if inner is None or not inner.has_rates:
                fitted = self._fit_rates(own).probabilities(points)[:, 1]
                return Abstention(fitted, RateSource.DISPLAY_ONLY)
            source = RateSource.KNOWN if inner.known_rates else RateSource.LEARNED
            return Abstention(inner.rates(points, name), source)

        if inner and inner.shares_rates:  # Then it depends on everybody's replies.
            return rates()
        return self._maps.get((name, own, points), rates)
