"""What the epiphany paper's theory allows, behind a sweep's curves: a bound's terms, stacked."""

from functools import partial
from itertools import groupby, pairwise

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from balaf_gui.core.arrays import Floats, Ints
from balaf_gui.core.words import isolated
from balaf_gui.sweeps.bound import Bound, Theory, bounds, theory_of
from balaf_gui.sweeps.regret import epiphany_wait, guaranteed_learner
from balaf_gui.sweeps.summary import Summary
from balaf_gui.ui.charts import legend
from balaf_gui.ui.charts.chart_data import Marks, Series
from balaf_gui.ui.widgets import painting, symbols, theme

_TERMS = {
    Theory.QUERIES: ("CAL", "+ CAL on the known part", "+ (3/β) ln(4/δ)"),
    Theory.REGRET: ("4c₂η", "+ 4c₁√(η err*), for noise", "+ 4c₂b, for ⊥"),
    Theory.WAIT: ("K (1/β − 1), the wait for K epiphanies",),
}
"""The last term of each is the price of ⊥."""


class BoundOverlay:
    def __init__(self, summary: Summary, *, is_excess: bool) -> None:
        theory, settings = theory_of(summary), len(summary.plan.settings)
        self._terms = _TERMS[theory]
        self.tops = np.full((settings, len(_TERMS[theory])), np.nan)
        self.measured = np.full(settings, np.nan)
        """Theorem 1 bounds this: the number of queries that a share 1 − δ of the trials kept to.

        It is not finite if there are too few trials, or too many were capped.
        """
        self.key: list[legend.LegendEntry] = []
        if not summary.spec.bound:
            return
        fill = {Theory.QUERIES: self._queries, Theory.REGRET: self._regret, Theory.WAIT: self._wait}
        heading, reasons = fill[theory](summary, is_excess)
        if is_drawn := np.isfinite(self.tops).any():
            self.key.append(legend.LegendEntry(heading, None))
            for index, term in enumerate(_TERMS[theory], -len(_TERMS[theory])):
                self.key.append(legend.LegendEntry(term, partial(_swatch, index)))
        where = " at some settings" if is_drawn else ""
        for why in list(dict.fromkeys(reasons))[:3]:
            self.key.append(legend.LegendEntry(f"No bound{where}: {why}.", None))

    def _queries(self, summary: Summary, is_excess: bool) -> tuple[str, list[str]]:
        """Fill in Theorem 1. Like the other two, return a heading and why a setting has none."""
        plan, delta = summary.plan, summary.spec.delta
        found = bounds(plan, delta)
        drawn = {k: each for k, each in enumerate(found) if isinstance(each, Bound)}
        reasons = [each for each in found if isinstance(each, str)]
        if not drawn:
            return "", reasons
        if summary.measure != "queries" or is_excess:
            return "", ["it needs queries as the measure, with nothing subtracted"]
        for setting, bound in drawn.items():
            self.tops[setting] = np.cumsum(bound.terms)
            own = slice(None), setting, bound.learner
            values = np.where(summary.capped[own], np.inf, summary.values[own])
            if len(values := values[~np.isnan(values)]) * delta >= 1:
                self.measured[setting] = np.quantile(values, 1 - delta, method="inverted_cdf")
        setting, first = next(iter(drawn.items()))
        name = isolated(plan.settings[setting].scenario.captions[first.learner])
        if np.isfinite(self.measured).any():
            words = f"{name}: {100 * (1 - delta):g}% of trials needed at most this"
            self.key.append(legend.LegendEntry(words, _measured_mark))
        is_exact = all(each.coefficients.is_exact for each in drawn.values())
        theta = "exact" if is_exact else "estimated"
        return f"Theorem 1's bound on {name} (our overlay; δ = {delta:g}, θ {theta}):", reasons

    def _regret(self, summary: Summary, is_excess: bool) -> tuple[str, list[str]]:
        if is_excess:
            return "", ["it needs the regret with nothing subtracted"]
        assert summary.regret_bounds is not None
        held, trials, reasons = 0, 0, []
        for index, setting in enumerate(summary.plan.settings):
            if isinstance(learner := guaranteed_learner(setting.scenario), str):
                reasons.append(learner)
                continue
            values = summary.values[:, index, learner]
            if (done := ~np.isnan(values)).any():
                tops = summary.regret_bounds[done, index, learner].cumsum(axis=1)
                self.tops[index] = tops.mean(axis=0)
                held, trials = held + np.sum(values[done] <= tops[:, -1]), trials + done.sum()
        return f"Theorem 5's bound (our overlay) held in {held:,} of {trials:,} trials:", reasons

    def _wait(self, summary: Summary, is_excess: bool) -> tuple[str, list[str]]:
        is_over_perfect = is_excess and summary.spec.baseline == 1
        is_by_beta = next(iter(summary.plan.axes)) == "oracle.beta"
        is_cost = summary.measure == "queries" and is_over_perfect and is_by_beta
        if not is_cost and (summary.measure != "abstentions" or is_excess):
            return "", ["Corollary 7's term needs wasted queries, or queries less those at β = 1"]
        found = [epiphany_wait(setting.scenario) for setting in summary.plan.settings]
        self.tops[:, 0] = [np.nan if isinstance(each, str) else each for each in found]
        heading = "Corollary 7's K/β term (our overlay; a scale, and no bound):"
        return heading, [each for each in found if isinstance(each, str)]

    def extent(self) -> Floats:
        """Return the values that the y axis has to hold. The stack stands on 0."""
        return np.concatenate([self.tops.ravel(), self.measured, 0 * self.tops[:, 0]])

    def drawn(self, xs: Floats, settings: Ints) -> tuple[list[Series], list[Marks]]:
        series, quiet, tops = [], theme.current().quiet, self.tops[settings]
        for is_bounded, group in groupby(range(len(xs)), lambda k: bool(np.isfinite(tops[k, 0]))):
            run = list(group)
            across = xs[run] if len(run) > 1 else xs[run] * np.array([0.97, 1.03])
            edges = [0 * across, *tops[run if len(run) > 1 else run * 2].T]
            for index, (low, high) in enumerate(pairwise(edges)):
                term = index - len(self._terms)
                stroke = painting.pen(quiet, 1.5 if term == -1 else 0.5)
                band = Series("", across, low=low, high=high, fill=_fill(term))
                stack = [band, Series(self._terms[term], across, high, stroke)]
                series += stack * is_bounded
        measured = Marks("measured", xs, self.measured[settings], symbols.each(_measured_mark))
        return series, [measured]


def _fill(term: int) -> QColor:
    """Terms are counted from the end of their stack."""
    colours = theme.current()
    fills = (colours.faint, 0.2), (colours.accent, 0.32), (colours.epiphany, 0.24)
    return theme.translucent(*fills[term])


def _swatch(term: int, painter: QPainter, x: float, y: float) -> None:
    painter.setPen(painting.pen(theme.current().quiet, 0.5))
    painter.setBrush(_fill(term))
    painter.drawRect(QRectF(x - 7, y - 6, 14, 12))


def _measured_mark(painter: QPainter, x: float, y: float) -> None:
    symbols.diamond(painter, x, y, theme.current().paper, theme.current().ink)
